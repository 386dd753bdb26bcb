-- One row per metric, pair of methods and group of compared networks: Bland–Altman's mean difference ± 2 SD.
-- For log_se and log_tau2, exp() of a value is a ratio.
-- key: metric, method, reference_method, factor, tertile
select
    metric,
    method,
    reference_method,
    factor,
    tertile,
    count(difference) as n_units, -- Comparisons, treatments or networks that the limits rest on.
    count(*) - count(difference) as n_zero, -- Networks left out because csm3's τ² is 0.
    avg(difference) as mean_difference, -- Mean of method minus reference method.
    mean_difference - 2 * stddev_samp(difference) as lower_limit, -- The mean minus 2 SD.
    mean_difference + 2 * stddev_samp(difference) as upper_limit, -- The mean plus 2 SD.
    count(*) filter (prior_driven) as n_prior_driven, -- Comparisons among n_units for which the counts give no finite odds ratio.
    avg(difference) filter (not prior_driven) as supported_mean, -- The mean difference without those comparisons.
    supported_mean - 2 * stddev_samp(difference) filter (not prior_driven) as supported_lower, -- The lower limit without them.
    supported_mean + 2 * stddev_samp(difference) filter (not prior_driven) as supported_upper, -- The upper limit without them.
    median(abs(difference)) as median_abs_difference -- The typical size of a difference, which outliers do not move.
from paired_values
join network_groups using (network_id)
group by metric, method, reference_method, factor, tertile
