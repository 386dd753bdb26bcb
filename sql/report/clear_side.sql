-- 1 or -1 if an interval lies on that side of zero by more than twice the estimate's Monte Carlo error, else 0.
-- Every verdict in words comes from it. Where a method never differs from the reference, its whole interval is rounding error.
-- internal
create macro clear_side(ci_low, ci_high, mcse) as
(ci_low > 2 * mcse + 1e-10)::integer - (ci_high < -2 * mcse - 1e-10)::integer
