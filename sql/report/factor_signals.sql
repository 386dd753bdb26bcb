-- One row per interaction of a method and a factor: whether its robust interval is clear of zero.
-- The log odds ratio as coded is left out, since its sign is arbitrary.
-- internal
select place as factor_place, title as factor_title, metric, method, clear_side(robust_ci_low, robust_ci_high, mcse) as side
from multilevel_effects
join factors using (factor)
where term = 'interaction' and metric <> 'log_or'
