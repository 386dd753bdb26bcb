-- One row per treatment, with the first treatment that a chain of studies links it to.
-- internal
-- stored
-- key: network_id, treatment_id
with recursive links as (
    select network_id, treatment_a as origin, treatment_b as target from direct_comparisons
    union all
    select network_id, treatment_b as origin, treatment_a as target from direct_comparisons
),

reachable as (
    select network_id, origin, target from links
    union
    select reachable.network_id, reachable.origin, links.target
    from reachable
    inner join links on reachable.network_id = links.network_id and reachable.target = links.origin
)

select network_id, origin as treatment_id, min(target) as component
from reachable
group by network_id, origin
