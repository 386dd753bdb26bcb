-- One row per mark of a Bland–Altman plot. Points of one shade in the same cell, about two pixels wide, are one darker mark,
-- which keeps a figure of 100,000 points quick to draw and small enough to submit.
-- internal
with merged as (
    select
        metric, method, reference_method, factor, tertile, position,
        count(*) as n_points,
        min(struct_pack(network_id, baseline_id, treatment_id, average, difference, x, y)) as point
    from agreement_points
    join network_groups using (network_id)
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
    point.average as average,
    point.difference as difference,
    case when position <> 'inside' then point.x end as edge_x,
    case when position <> 'inside' then point.y end as edge_y,
    cited as network,
    concat(compared.treatment, ' vs ' || baseline.treatment) as unit
from merged
join record_index on record_index.network_id = point.network_id
left join treatment_labels as compared on compared.network_id = point.network_id and compared.treatment_id = point.treatment_id
left join treatment_labels as baseline on baseline.network_id = point.network_id and baseline.treatment_id = point.baseline_id
