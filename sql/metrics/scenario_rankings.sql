-- One row per scenario, treatment and method.
-- internal
select
    scenario,
    network_id,
    treatment_id,
    method,
    case when is_reversed then 1 - rankings.sucra else rankings.sucra end as sucra,
    sucra_mcse,
    rank() over (
        partition by scenario, network_id, method
        order by case when is_reversed then rankings.sucra else -rankings.sucra end
    ) as rank
from rankings
join scenario_networks using (network_id)
where is_whole
