-- One row per treatment that makes a network's comparisons prior-driven: the counts do not bound its odds ratio
-- against the rest of the network.
-- stored
-- key: network_id, treatment_id
with partners as (
    select network_id, baseline_id as treatment_id, count(*) as n_unbounded from prior_driven_pairs group by all
),

totals as (
    select
        network_id, treatment_id, n_unbounded,
        sum(participants) as size,
        case sum(events) when 0 then 'no_events' when sum(participants) then 'only_events' else 'one_sided_link' end as cause
    from arms
    inner join partners using (network_id, treatment_id)
    group by network_id, treatment_id, n_unbounded
),

-- The rest of the network is the largest group of treatments that the counts do bound against each other.
anchors as (
    select network_id, arg_min(treatment_id, (n_unbounded, -size, treatment_id)) as baseline_id
    from totals
    where cause = 'one_sided_link'
    group by network_id
),

cut_off as (
    select network_id, treatment_id from prior_driven_pairs semi join anchors using (network_id, baseline_id)
)

select
    network_id,
    treatment_id,
    cause -- no_events or only_events, in all its arms; or one_sided_link, where the studies that link it to the rest have no events, or only events, on one side.
from totals
where cause <> 'one_sided_link' or (network_id, treatment_id) in (select (network_id, treatment_id) from cut_off)
