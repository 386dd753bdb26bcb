-- One row per metric: the part of the plane that its Bland–Altman plots show, the same for every pair of methods.
-- The window holds every point unless some lie far beyond the bulk, and then it ends soon after the bulk does.
-- internal
-- stored
with spreads as (
    select
        metric,
        quantile_cont(average, 0.02) as bulk_low,
        quantile_cont(average, 0.98) as bulk_high,
        greatest(min(average), bulk_low - (bulk_high - bulk_low) / 4) as low,
        least(max(average), bulk_high + (bulk_high - bulk_low) / 4) as high,
        least(1.1 * max(abs(difference)), 1.5 * quantile_cont(abs(difference), 0.98)) as edge,
        -- A log axis needs this much either way to reach its labelled ticks.
        case metric when 'log_se' then 0.75 when 'log_tau2' then 2.4 else 0.01 end::double as least_reach
    from paired_values
    where not prior_driven
    group by metric
)

select
    metric,
    least(low, (low + high) / 2 - least_reach) as x_low,
    greatest(high, (low + high) / 2 + least_reach) as x_high,
    greatest(edge, least_reach) as y_edge
from spreads
