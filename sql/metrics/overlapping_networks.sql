-- One row per compared network that the scenario without_overlap leaves out. Two networks overlap if they share half
-- the smaller one's trials, matched on the counts of trials of 100 or more. The largest of each linked group is kept.
-- stored
-- key: network_id
with trials as (
    select distinct network_id, counts
    from study_fingerprints
    semi join compared_networks using (network_id)
    where participants >= 100
),

shared as (
    select own.network_id, other.network_id as other_id, count(*) as n_shared
    from trials as own
    join trials as other using (counts)
    where own.network_id <> other.network_id
    group by own.network_id, other.network_id
),

links as (
    -- These links join whole networks, so they all lie in one graph.
    select '' as network_id, shared.network_id as origin, other_id as target
    from shared
    join network_covariates as own using (network_id)
    join network_covariates as other on other.network_id = other_id
    where 2 * n_shared >= least(own.n_studies, other.n_studies)
),

grouped as (
    select origin as network_id, target as other_id from reachable('links')
)

select
    grouped.network_id, -- The network left out.
    arg_min(other_id, (-n_studies, -n_participants, other_id)) as kept_id -- The network kept in its place: the one with most studies, then participants.
from grouped
join network_covariates on network_covariates.network_id = other_id
group by grouped.network_id
having kept_id <> grouped.network_id
