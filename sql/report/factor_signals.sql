-- One row per factor: how many of its interactions have a robust interval that excludes zero.
-- The log odds ratio as coded is left out, since its sign is arbitrary.
-- internal
select place, factor, title, count(*) as n_terms, count(*) filter (robust_ci_low > 0 or robust_ci_high < 0) as n_clear
from multilevel_effects
join factors using (factor)
where term = 'interaction' and metric <> 'log_or'
group by place, factor, title
