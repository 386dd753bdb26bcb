-- One row per signed headline estimate and sensitivity analysis: whether its interval is on the same side of no difference.
-- internal
select
    changed.scenario_place,
    changed.outcome_place,
    changed.method_place,
    changed.description,
    outcome,
    method,
    changed.side <> main.side as is_changed,
    -- An analysis that changes none of an estimate's data or weights gives it again, and tests nothing.
    abs(changed.estimate - main.estimate) > 1e-7 or changed.n_networks <> main.n_networks as is_test
from sensitivity_intervals as changed
join sensitivity_intervals as main using (outcome, method)
where main.scenario = 'main' and changed.scenario <> 'main' and outcome in ('log_or_turned', 'log_se', 'log_tau2')
