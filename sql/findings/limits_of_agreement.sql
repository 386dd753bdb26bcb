-- One row per metric, pair of the protocol's methods and group of compared networks: Bland–Altman's mean difference ± 2 SD.
-- Prior-driven comparisons are left out, and their networks are left out for sucra and log_tau2.
-- For log_se and log_tau2, exp() of a value is a ratio.
-- stored
-- key: metric, method, reference_method, factor, tertile
with grouped as (
    select
        metric, method, reference_method, factor, tertile, prior_driven, difference,
        case when not prior_driven then difference end as supported
    from paired_values
    join network_groups using (network_id)
)

select
    metric,
    method,
    reference_method,
    factor,
    tertile,
    count(supported) as n_units, -- Comparisons, treatments or networks that the limits rest on.
    count(*) filter (difference is null and not prior_driven) as n_zero, -- Networks left out because one method's τ² is 0.
    avg(supported) as mean_difference, -- Mean of method minus reference method.
    mean_difference - 2 * stddev_samp(supported) as lower_limit, -- The mean minus 2 SD.
    mean_difference + 2 * stddev_samp(supported) as upper_limit, -- The mean plus 2 SD.
    count(*) filter (prior_driven) as n_prior_driven, -- Comparisons, treatments or networks left out as prior-driven.
    mean_difference as supported_mean, -- The same as mean_difference.
    lower_limit as supported_lower, -- The same as lower_limit.
    upper_limit as supported_upper, -- The same as upper_limit.
    median(abs(supported)) as median_abs_difference, -- The typical size of a difference, which outliers do not move.
    avg(difference) as literal_mean, -- The mean with the prior-driven ones in, as the protocol has it.
    literal_mean - 2 * stddev_samp(difference) as literal_lower, -- The lower limit with them.
    literal_mean + 2 * stddev_samp(difference) as literal_upper -- The upper limit with them.
from grouped
group by metric, method, reference_method, factor, tertile
