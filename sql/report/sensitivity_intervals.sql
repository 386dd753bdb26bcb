-- One row per headline outcome, analysis and method, with the names that charts and tables print.
-- internal
select
    outcomes.place as outcome_place,
    scenarios.place as scenario_place,
    method_order.place as method_place,
    outcome,
    title || case kind when 'ratio' then ' (log)' when 'share' then ' (share)' else '' end as outcome_title,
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
join method_order using (method)
join scenarios using (scenario)
