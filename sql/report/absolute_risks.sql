-- One row per treatment and arm-synthesis method: its population-averaged risk.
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
where risk is not null
