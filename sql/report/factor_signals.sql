-- One row per factor: how many of its interactions have a robust interval that excludes zero.
-- The log odds ratio as coded is left out, since its sign is arbitrary.
-- internal
select
    place,
    factor,
    title,
    count(*) as n_terms,
    -- Where a method never differs from csm1, its whole interval is rounding error.
    count(*) filter (robust_ci_low > 1e-10 or robust_ci_high < -1e-10) as n_clear
from multilevel_effects
join factors using (factor)
where term = 'interaction' and metric <> 'log_or'
group by place, factor, title
