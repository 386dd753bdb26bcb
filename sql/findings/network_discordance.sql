-- One row per compared network: how far the protocol's methods disagree on it, where the data and not a prior decide.
-- Prior-driven comparisons are left out, and so are the estimates that have has_single_arm_variance.
-- stored
-- key: network_id
with estimated as (
    select
        network_id, baseline_id, treatment_id, log_or, se, excludes_no_effect, method,
        not has_single_arm_variance as counts
    from main_estimates
    where in_protocol
),

comparisons as (
    select
        network_id,
        max(log_or) filter (counts) - min(log_or) filter (counts) as log_or_range,
        log_or_range / median(se) filter (counts) as spread,
        (max(log_or) - min(log_or)) / median(se) as spread_with_single_arm,
        (max(log_or) filter (method <> 'asm2') - min(log_or) filter (method <> 'asm2'))
        / median(se) filter (method <> 'asm2') as spread_without_asm2,
        count(distinct excludes_no_effect) filter (counts) > 1 as is_disputed
    from estimated
    group by network_id, baseline_id, treatment_id
),

by_estimates as (
    select
        network_id,
        avg(spread) as spread,
        avg(spread_with_single_arm) as spread_with_single_arm,
        avg(spread_without_asm2) as spread_without_asm2,
        median(log_or_range) as median_log_or_range,
        avg(is_disputed::integer) as disputed_share
    from comparisons
    group by network_id
),

by_rankings as (
    select
        network_id,
        count(distinct treatment_id) filter (rank = 1) as n_best_treatments,
        bool_or(prior_driven) as prior_driven,
        bool_or(has_single_arm_variance) as has_single_arm_variance
    from rankings
    semi join compared_networks using (network_id)
    semi join protocol_methods using (method)
    group by network_id
)

select
    network_id,
    row_number() over (order by spread desc nulls last, network_id) as place, -- 1 is the network with the largest spread.
    spread, -- The range of the methods' log odds ratios over their median standard error, averaged over the comparisons.
    median_log_or_range, -- The range of the methods' log odds ratios in the median comparison.
    disputed_share, -- Share of comparisons in which some intervals exclude no effect and others do not.
    n_best_treatments, -- Treatments that at least one method ranks first. Read it with the two flags.
    prior_driven, -- The network has a prior-driven comparison.
    has_single_arm_variance, -- The network has a treatment with a single arm, whose σ a method takes from the prior.
    spread_with_single_arm, -- The spread with those treatments' estimates.
    spread_without_asm2, -- The spread of the methods other than asm2.
    row_number() over (order by spread_without_asm2 desc nulls last, network_id) as place_without_asm2 -- The place by that spread.
from by_rankings
left join by_estimates using (network_id)
