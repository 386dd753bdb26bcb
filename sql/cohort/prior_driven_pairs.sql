-- One row per ordered pair of treatments in a connected network that has no finite maximum-likelihood odds ratio.
-- internal
-- stored
-- key: network_id, baseline_id, treatment_id
with links as (
    -- An event on one arm and a non-event on another bound their odds ratio on one side.
    select distinct a.network_id, a.treatment_id as origin, b.treatment_id as target
    from arms as a
    inner join arms as b using (network_id, study_id)
    where a.events > 0 and b.events < b.participants
),

bounded as (
    select network_id, origin, target from reachable('links')
),

pairs as (
    select a.network_id, a.treatment_id as baseline_id, b.treatment_id
    from components as a
    inner join components as b using (network_id)
    inner join connected_networks using (network_id)
    where a.treatment_id <> b.treatment_id
),

bounded_both_ways as (
    select network_id, origin, target from bounded
    intersect
    select network_id, target, origin from bounded
)

select network_id, baseline_id, treatment_id from pairs
except
select network_id, origin, target from bounded_both_ways
