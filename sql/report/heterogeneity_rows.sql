-- One row per method and variance parameter, csm3's τ among them.
-- internal
with parameters as (
    select network_id, method, parameter, treatment_id, median, ci_low, ci_high, ess, rhat from variance_parameters
    union all
    select network_id, method, 'tau', null, sqrt(tau2), null, null, null, null from fits where method = 'csm3' and tau2 is not null
)

select
    network_id,
    method_order.place as method_place,
    coalesce(treatment_labels.place, 0) as treatment_place,
    method,
    parameter,
    treatment,
    median,
    ci_low,
    ci_high,
    ess,
    rhat,
    coalesce(has_single_arm_variance, false) as has_single_arm_variance
from parameters
join method_order using (method)
left join treatment_labels using (network_id, treatment_id)
left join treatment_summaries using (network_id, method, treatment_id)
