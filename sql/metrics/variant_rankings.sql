-- One row per variant of a network, treatment and method.
-- internal
-- stored
select
    variant,
    network_id,
    treatment_id,
    method,
    case when variant = 'reversed' then 1 - rankings.sucra else rankings.sucra end as sucra,
    sucra_mcse,
    rank() over (
        partition by variant, network_id, method
        order by case when variant = 'reversed' then rankings.sucra else -rankings.sucra end
    ) as rank
from rankings
join variant_fits using (network_id, method)
where is_whole
