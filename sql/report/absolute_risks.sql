-- One row per treatment and method whose results are population-averaged: its risk.
-- internal
select
    network_id,
    place,
    treatment,
    method,
    risk as estimate,
    risk_low as ci_low,
    risk_high as ci_high,
    prior_driven,
    has_single_arm_variance,
    status
from treatment_summaries
join treatment_labels using (network_id, treatment_id)
join fits using (network_id, method)
semi join (from methods where estimand = 'averaged') using (method)
where risk is not null
