-- One row per term of a multilevel model and kind of interval, with the names that charts and tables print.
-- internal
select
    outcomes.place as outcome_place,
    coalesce(factors.place, 0) as factor_place,
    methods.place as method_place,
    unnest([1, 2, 3]) as interval_place,
    metric,
    factor,
    method,
    term,
    label as outcome_title,
    factors.title as factor_title,
    unnest(['Model-based', 'Cluster-robust', 'Networks weighted equally']) as interval_kind,
    unnest([estimate, estimate, equal_estimate]) as estimate,
    unnest([ci_low, robust_ci_low, equal_ci_low]) as ci_low,
    unnest([ci_high, robust_ci_high, equal_ci_high]) as ci_high
from multilevel_effects
join outcomes on outcome = metric
join methods using (method)
left join factors using (factor)
