-- One row per interaction of a method and a factor: whether its robust interval is clear of zero.
-- The log odds ratio as coded is left out, since its sign is arbitrary.
-- internal
select
    factors.place as factor_place,
    outcomes.place as outcome_place,
    method_order.place as method_place,
    factors.title as factor_title,
    outcomes.title as outcome_title,
    method,
    clear_side(robust_ci_low, robust_ci_high, mcse) as side
from multilevel_effects
join factors using (factor)
join outcomes on outcome = metric
join method_order using (method)
where term = 'interaction' and metric <> 'log_or'
