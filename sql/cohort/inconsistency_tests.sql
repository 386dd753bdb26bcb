-- One row per connected network: the design-by-treatment interaction test.
create table inconsistency_tests (
    network_id varchar primary key, -- The network.
    df integer not null, -- Degrees of freedom; with none there is nothing to test and the network passes.
    chi2 double, -- The Wald statistic; null without degrees of freedom.
    p_value double -- Its p-value; null without degrees of freedom.
)
