-- One row per figure that is worth tracking from run to run. Those on methods are from the main analysis.
-- key: name
with figures as (
    select 'records' as name, 'Records' as description, count(*) as value from eligibility
    union all
    select 'eligible_networks', 'Eligible networks', count(*) from eligibility where eligible
    union all
    select 'compared_networks', 'Eligible networks with ' || (select in_words from protocol) || ' converged fits', count(*) from compared_networks
    union all
    select
        outcome || '_' || method,
        title || ', ' || method || ' vs ' || reference || case when kind = 'share' then ' (share)' else '' end,
        case when kind = 'ratio' then exp(estimate) else estimate end
    from sensitivity_analyses
    join outcomes using (outcome)
    cross join protocol
    where scenario = 'main' and outcome in ('log_or_turned', 'log_se', 'log_tau2', 'best_treatment', 'best_beyond_noise', 'best_separated')
    union all
    select 'median_abs_log_or_' || method, 'Median absolute difference in log odds ratio, ' || method || ' vs ' || reference, median_abs_difference
    from typical_differences
    semi join protocol_methods using (method)
    cross join protocol
)

select
    name, -- The figure's name, the same in every run.
    description, -- The figure in words.
    round(value::double, 10) as value -- Its value.
from figures
