-- One row per compared network: how far the five methods disagree on it.
-- key: network_id
with comparisons as (
    select
        network_id,
        max(log_or) - min(log_or) as log_or_range,
        median(se) as typical_se,
        bool_or(prior_driven) as prior_driven,
        count(distinct excludes_no_effect) > 1 as is_disputed
    from scenario_estimates
    where scenario = 'main'
    group by network_id, baseline_id, treatment_id
),

by_estimates as (
    select
        network_id,
        avg(log_or_range / typical_se) filter (not prior_driven) as spread,
        median(log_or_range) as median_log_or_range,
        avg(is_disputed::integer) as disputed_share
    from comparisons
    group by network_id
),

by_rankings as (
    select network_id, count(distinct treatment_id) as n_best_treatments
    from rankings
    where rank = 1
    group by network_id
)

select
    network_id,
    row_number() over (order by spread desc nulls last, network_id) as place, -- 1 is the network with the largest spread.
    spread, -- The range of the five log odds ratios over their median standard error, averaged over the comparisons that are not prior-driven.
    median_log_or_range, -- The range of the five log odds ratios in the median comparison.
    disputed_share, -- Share of comparisons in which some intervals exclude no effect and others do not.
    n_best_treatments -- Treatments that at least one method ranks first.
from by_estimates
join by_rankings using (network_id)
