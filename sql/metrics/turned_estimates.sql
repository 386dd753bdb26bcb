-- One row per comparison and method, with what the protocol's methods together say of the comparison.
-- internal
-- stored
select
    network_id,
    baseline_id,
    treatment_id,
    method,
    log_or,
    -- Turning by one method's sign would make every other method look nearer to no effect than it.
    case when avg(log_or) filter (in_protocol) over comparison < 0 then -log_or else log_or end as log_or_turned,
    se,
    log_or_mcse,
    se_mcse,
    ci_low > 0 or ci_high < 0 as excludes_no_effect,
    prior_driven,
    has_single_arm_variance,
    bool_or(has_single_arm_variance and in_protocol) over comparison as has_single_arm
from estimates
join methods using (method)
window comparison as (partition by network_id, baseline_id, treatment_id)
