-- One row per chain of a history plot, with the name of its quantity.
-- internal
select
    history.network_id,
    methods.place as method_place,
    method,
    concat(
        parameter_symbol(parameter),
        ', ' || compared.treatment,
        ' vs ' || baseline.treatment
    ) as quantity,
    chain,
    thinning,
    [case when isfinite(draw) then printf('%.3g', draw)::double end for draw in draws] as draws
from history
join methods using (method)
left join treatment_labels as compared on compared.network_id = history.network_id and compared.treatment_id = history.treatment_id
left join treatment_labels as baseline on baseline.network_id = history.network_id and baseline.treatment_id = history.baseline_id
