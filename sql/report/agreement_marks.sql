-- One row per mark of a Bland–Altman plot, and what it holds. Points of one shade in the same cell, about two pixels wide,
-- are one darker mark, which keeps a figure of 100,000 points quick to draw and small enough to submit.
-- internal
with by_network as (
    select
        metric, method, reference_method, position, cell, network_id,
        count(*) as n_points,
        min(unit_number) as first_unit,
        arg_min(average, unit_number) as first_average,
        arg_min(difference, unit_number) as first_difference,
        min(average) as least_average, max(average) as most_average,
        min(difference) as least_difference, max(difference) as most_difference
    from agreement_points
    join agreement_units using (network_id, unit_hash)
    group by metric, method, reference_method, position, cell, network_id
),

merged as (
    select
        metric, method, reference_method, factor, tertile, position,
        sum(n_points)::integer as n_points,
        count(*) as n_networks,
        min(first_unit) as unit_number,
        arg_min(first_average, first_unit) as average,
        arg_min(first_difference, first_unit) as difference,
        -- Any unit of the network with most points, or of the first such network.
        arg_max(first_unit, (by_network.n_points << 32) - first_unit) as unit_of_most,
        max(by_network.n_points) as n_of_network,
        min(least_average) as least_average, max(most_average) as most_average,
        min(least_difference) as least_difference, max(most_difference) as most_difference
    from by_network
    join network_groups using (network_id)
    group by metric, method, reference_method, factor, tertile, position, cell
)

select
    -- A shuffle, so that no shade lies on top of the others.
    hash(merged.unit_number, metric, method, reference_method) as draw_order,
    metric,
    method,
    reference_method,
    factor,
    tertile,
    position,
    n_points,
    n_networks,
    n_of_network,
    average,
    difference,
    case when position <> 'inside' then least(greatest(average, x_low), x_high) end as edge_x,
    case when position <> 'inside' then least(greatest(difference, -y_edge), y_edge) end as edge_y,
    network,
    case when n_points = 1 then unit end as unit,
    -- The points of a mark at the edge may lie far apart.
    case when position <> 'inside' and n_points > 1 then [least_average, most_average, least_difference, most_difference] end as spans
from merged
join agreement_units on agreement_units.unit_number = unit_of_most
join agreement_windows using (metric)
