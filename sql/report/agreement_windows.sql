-- One row per metric: the part of the plane that its Bland–Altman plots show, the same for every pair of methods.
-- The window holds every point unless some lie far beyond the bulk, and then it ends soon after the bulk does.
-- The bulk leaves out prior-driven comparisons, where there are others.
-- internal
-- stored
with bulk as (
    select metric, average, difference
    from paired_values
    qualify prior_driven = min(prior_driven) over (partition by metric)
),

spreads as (
    select
        metric,
        min(average) as least_average,
        max(average) as greatest_average,
        quantile_cont(average, 0.02) as bulk_low,
        quantile_cont(average, 0.98) as bulk_high,
        greatest(0.01, least(1.1 * max(abs(difference)), 1.5 * quantile_cont(abs(difference), 0.98))) as y_edge
    from bulk
    group by metric
)

select
    metric,
    greatest(least_average, bulk_low - (bulk_high - bulk_low) / 4) - 0.01 as x_low,
    least(greatest_average, bulk_high + (bulk_high - bulk_low) / 4) + 0.01 as x_high,
    y_edge
from spreads
