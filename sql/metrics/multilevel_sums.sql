-- One row per variant of a network, metric and model: all that the model needs to know of the network's responses.
-- Lists are in the order of the methods. A network in which one of the model's methods lacks a response has no row.
-- internal
with by_method as (
    select
        variant, network_id, metric, model, method,
        count(*) as n_units,
        avg(response) as mean,
        sqrt(coalesce(sum(mcse ** 2), 0)) / n_units as mcse,
        var_pop(response) * n_units as squares
    from multilevel_responses
    group by variant, network_id, metric, model, method
    having count(response) = n_units
),

by_model as (
    select
        variant, network_id, metric, model,
        list(method order by place) as methods,
        any_value(n_units) as n_units,
        list(mean order by place) as means,
        list(mcse order by place) as mcse,
        sum(squares) as squares
    from by_method
    join methods using (method)
    group by variant, network_id, metric, model
    having coalesce(bool_or(method = model), count(*) = (select n_methods from protocol))
),

by_unit as (
    select variant, network_id, metric, model, count(*) as n_methods, avg(response) as mean
    from multilevel_responses
    group by variant, network_id, metric, model, unit
),

between_units as (
    select variant, network_id, metric, model, var_pop(mean) * sum(n_methods) as unit_squares
    from by_unit
    group by variant, network_id, metric, model
)

select by_model.*, unit_squares
from by_model
join between_units using (variant, network_id, metric)
where by_model.model is not distinct from between_units.model
