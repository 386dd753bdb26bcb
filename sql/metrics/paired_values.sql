-- One row per metric, unit and pair of methods: the two methods' average and difference. Ratios are differences of logs.
-- internal
-- stored
with metrics as (
    select
        'log_or' as metric, network_id, baseline_id, treatment_id, method, reference_method, prior_driven,
        (log_or + reference_log_or) / 2 as average, log_or_difference as difference, log_or_difference_mcse as mcse
    from estimate_differences
    union all
    select
        'log_se', network_id, baseline_id, treatment_id, method, reference_method, prior_driven,
        ln(se * reference_se) / 2, ln(se_ratio), log_se_ratio_mcse
    from estimate_differences
    union all
    select
        'sucra', network_id, null, treatment_id, method, reference_method, prior_driven,
        (sucra + reference_sucra) / 2, sucra_difference, sucra_difference_mcse
    from ranking_differences
    union all
    select
        'log_tau2', network_id, null, null, method, reference_method, prior_driven,
        ln(case when is_zero then nullif(tau2 + reference_tau2, 0) else sqrt(tau2 * reference_tau2) end), ln(nullif(tau2_ratio, 0)), null
    from heterogeneity_ratios
)

select
    metric, -- log_or, log_se, sucra or log_tau2.
    network_id,
    baseline_id,
    treatment_id,
    method,
    reference_method,
    prior_driven,
    average, -- Where one τ² is 0, the other alone; null where both are.
    difference, -- Null where a τ² is 0.
    mcse
from metrics
