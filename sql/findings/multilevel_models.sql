-- One row per multilevel model: its size and variance components, or why it cannot be estimated.
create table multilevel_models (
    metric varchar not null, -- log_or, log_or_turned, log_se, abs_rank_difference, abs_sucra_difference or log_tau2.
    factor varchar not null, -- The factor in the model; none for method alone.
    why_not varchar, -- Why the model cannot be estimated; null where it was.
    n_networks integer, -- Networks in the model.
    n_units integer, -- Comparisons, treatments or networks in the model.
    n_responses integer, -- Rows in the model.
    network_variance double, -- Variance of the networks' intercepts.
    unit_variance double, -- Variance of the units' intercepts within a network; null where each network is one unit.
    residual_variance double, -- Residual variance.
    primary key (metric, factor)
)
