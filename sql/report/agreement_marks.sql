-- One row per mark of a Bland–Altman plot, and what it holds. Points of one shade in the same cell, about two pixels wide,
-- are one darker mark, which keeps a figure of 100,000 points quick to draw and small enough to submit.
-- internal
with by_network as (
    select
        metric, method, reference_method, factor, tertile, position, cell, network_id,
        count(*) as n_points,
        min(struct_pack(network_id, baseline_id, treatment_id, average, difference, x, y)) as point,
        min(average) as least_average, max(average) as most_average,
        min(difference) as least_difference, max(difference) as most_difference
    from agreement_points
    join network_groups using (network_id)
    group by metric, method, reference_method, factor, tertile, position, cell, network_id
),

merged as (
    select
        metric, method, reference_method, factor, tertile, position,
        sum(n_points)::integer as n_points,
        count(*) as n_networks,
        min(point) as point,
        arg_min(cited, (-n_points, network_id)) as network,
        arg_min(n_points, (-n_points, network_id)) as n_of_network,
        [min(least_average), max(most_average), min(least_difference), max(most_difference)] as spans
    from by_network
    join record_index using (network_id)
    group by metric, method, reference_method, factor, tertile, position, cell
)

select
    -- Rows are drawn in this order, so that no shade lies on top of the others.
    hash(point) % 8 as layer,
    metric,
    method,
    reference_method,
    factor,
    tertile,
    position,
    n_points,
    n_networks,
    n_of_network,
    point.average as average,
    point.difference as difference,
    case when position <> 'inside' then point.x end as edge_x,
    case when position <> 'inside' then point.y end as edge_y,
    network,
    case when n_points = 1 then concat(compared.treatment, ' vs ' || baseline.treatment) end as unit,
    -- The points of a mark at the edge may lie far apart.
    case when position <> 'inside' and n_points > 1 then spans end as spans
from merged
left join treatment_labels as compared on compared.network_id = point.network_id and compared.treatment_id = point.treatment_id
left join treatment_labels as baseline on baseline.network_id = point.network_id and baseline.treatment_id = point.baseline_id
