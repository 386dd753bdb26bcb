-- One row per point of a Bland–Altman plot, and where it is drawn: at the edge, if it lies outside the window.
-- internal
select
    metric,
    method,
    reference_method,
    network_id,
    hash(baseline_id, treatment_id) as unit_hash,
    average,
    difference,
    least(greatest(average, x_low), x_high) as x,
    least(greatest(coalesce(difference, -y_edge), -y_edge), y_edge) as y,
    case when difference is null then 'zero' when x <> average or y <> difference then 'outside' else 'inside' end as position,
    round(80 * (x - x_low) / (x_high - x_low))::integer * 1000 + round(35 * y / y_edge)::integer as cell
from paired_values
join agreement_windows using (metric)
where not prior_driven
