-- One row per scenario, treatment and method.
-- internal
select
    scenario,
    network_id,
    treatment_id,
    method,
    if(is_reversed, 1 - rankings.sucra, rankings.sucra) as sucra,
    sucra_mcse,
    rank() over (
        partition by scenario, network_id, method order by if(is_reversed, rankings.sucra, -rankings.sucra)
    ) as rank
from rankings
join scenario_networks using (network_id)
where is_whole
