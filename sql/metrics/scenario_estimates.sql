-- One row per scenario, comparison and method.
-- internal
with turned as (
    select
        network_id,
        baseline_id,
        treatment_id,
        method,
        log_or,
        se,
        log_or_mcse,
        se_mcse,
        prior_driven,
        has_single_arm_variance,
        bool_or(has_single_arm_variance) over comparison as has_single_arm,
        ci_low > 0 or ci_high < 0 as excludes_no_effect,
        -- Turning by one method's sign would make every other method look nearer to no effect than it.
        case when avg(log_or) over comparison < 0 then -log_or else log_or end as log_or_turned
    from estimates
    window comparison as (partition by network_id, baseline_id, treatment_id)
)

select
    scenario,
    network_id,
    baseline_id,
    treatment_id,
    method,
    log_or,
    log_or_turned,
    se,
    log_or_mcse,
    se_mcse,
    excludes_no_effect,
    prior_driven,
    has_single_arm_variance
from turned
join scenario_networks using (network_id)
where (keeps_prior_driven or not prior_driven) and (keeps_single_arm or not has_single_arm)
