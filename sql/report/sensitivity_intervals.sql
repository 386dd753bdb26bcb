-- One row per headline outcome, analysis and method, with the names that charts and tables print.
-- internal
select
    outcomes.place as outcome_place,
    scenarios.place as scenario_place,
    methods.place as method_place,
    outcome,
    label as outcome_title,
    scenario,
    scenarios.description,
    method,
    n_networks,
    estimate,
    ci_low,
    ci_high,
    clear_side(ci_low, ci_high, mcse) as side
from sensitivity_analyses
join outcomes using (outcome)
join methods using (method)
join scenarios using (scenario)
