-- One row per comparison and method, by treatment name.
-- internal
select
    estimates.network_id,
    baseline.place as baseline_place,
    compared.place as treatment_place,
    baseline.treatment as baseline,
    compared.treatment,
    method,
    log_or,
    se,
    ci_low,
    ci_high,
    prior_driven,
    has_single_arm_variance,
    status
from estimates
join treatment_labels as baseline on baseline.network_id = estimates.network_id and baseline.treatment_id = estimates.baseline_id
join treatment_labels as compared on compared.network_id = estimates.network_id and compared.treatment_id = estimates.treatment_id
