-- One row per method and variance parameter, with τ where a method gives τ² alone.
-- internal
with parameters as (
    select network_id, method, parameter, treatment_id, median, ci_low, ci_high, ess, rhat from variance_parameters
    union all
    select network_id, method, 'tau', null, sqrt(tau2), null, null, null, null
    from fits
    anti join (from variance_parameters where parameter = 'tau') using (network_id, method)
    where tau2 >= 0
)

select
    network_id,
    methods.place as method_place,
    coalesce(treatment_labels.place, 0) as treatment_place,
    method,
    parameter_symbol(parameter) as parameter,
    treatment,
    median,
    ci_low,
    ci_high,
    ess,
    rhat,
    coalesce(has_single_arm_variance, false) as has_single_arm_variance
from parameters
join methods using (method)
left join treatment_labels using (network_id, treatment_id)
left join treatment_summaries using (network_id, method, treatment_id)
