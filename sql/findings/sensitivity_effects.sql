-- One row per scenario, metric and method: the method's term in the model with method alone, and its robust interval.
-- Methods outside the protocol are in the main analysis alone.
-- internal
-- made with: multilevel_effects
create table sensitivity_effects (
    scenario varchar not null,
    metric varchar not null,
    method varchar not null,
    n_networks integer not null,
    estimate double not null,
    ci_low double not null,
    ci_high double not null,
    mcse double not null,
    primary key (scenario, metric, method)
)
