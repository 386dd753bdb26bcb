-- One row per connected network and method: status, heterogeneity, diagnostics and provenance.
-- key: network_id, method
select
    network_id,
    method,
    status,
    message,
    tau2,
    sigma,
    rho,
    max_rhat,
    max_psrf,
    min_ess,
    divergences,
    chains,
    draws,
    seconds,
    fitted_at,
    input_hash,
    model_version,
    ess_target,
    is_draft,
    seed,
    prior_objectivity,
    prior_comparison_type,
    prior_log_tau2_mean,
    prior_log_tau2_sd
from fit_records
