-- One row per treatment, with the first treatment that a chain of studies links it to.
-- internal
-- stored
-- key: network_id, treatment_id
with links as (
    select network_id, treatment_a as origin, treatment_b as target from direct_comparisons
    union all
    select network_id, treatment_b as origin, treatment_a as target from direct_comparisons
)

select network_id, origin as treatment_id, min(target) as component
from reachable('links')
group by network_id, origin
