-- One row per multilevel model: its size and variance components, or why it cannot be estimated.
-- key: metric, factor, method
-- made with: multilevel_effects
create table multilevel_models (
    metric varchar not null, -- log_or, log_or_turned, log_se, abs_rank_difference, abs_sucra_difference or log_tau2.
    factor varchar not null, -- The factor in the model; none for method alone.
    why_not varchar, -- Why the model cannot be estimated; null where it was.
    n_networks integer, -- Networks in the model.
    n_units integer, -- Comparisons, treatments or networks in the model.
    n_responses integer, -- Rows in the model.
    network_variance double, -- Variance of the networks' intercepts; null where each network has one row.
    unit_variance double, -- Variance of the comparisons' intercepts within a network; null in the other models.
    residual_variance double, -- Residual variance.
    method varchar -- The method, where each has its own model: for ranks, SUCRA and τ². Null where the protocol's methods share one.
)
