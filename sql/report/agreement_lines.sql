-- One row per Bland–Altman plot and shade: its window, mean and limits, and the overall figures printed above it.
-- internal
-- stored
with outside as (
    select metric, method, reference_method, count(*) filter (position = 'outside') as n_outside
    from agreement_points
    group by metric, method, reference_method
)

select
    metric,
    method,
    reference_method,
    shaded.factor,
    shaded.tertile,
    x_low,
    x_high,
    y_edge,
    shaded.mean_difference,
    shaded.lower_limit,
    shaded.upper_limit,
    overall.mean_difference as overall_mean,
    overall.lower_limit as overall_lower,
    overall.upper_limit as overall_upper,
    overall.median_abs_difference,
    overall.n_prior_driven as n_left_out,
    overall.n_units,
    overall.n_zero,
    n_outside,
    shaded.tertile = min(shaded.tertile) over (partition by shaded.factor) as is_first
from limits_of_agreement as shaded
join limits_of_agreement as overall using (metric, method, reference_method)
join outside using (metric, method, reference_method)
join agreement_windows using (metric)
where overall.factor = 'none'
