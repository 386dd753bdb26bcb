-- One row per analysis, outcome and method of the protocol: each headline estimate against the reference method, with
-- one choice changed at a time.
-- key: scenario, outcome, method
select
    scenarios.scenario,
    scenarios.description,
    outcome, -- A metric of multilevel_effects or a decision of decision_changes.
    method, -- The method compared with the reference.
    n_networks,
    estimate,
    ci_low,
    ci_high,
    mcse
from reference_results
semi join protocol_methods using (method)
join scenarios using (scenario)
