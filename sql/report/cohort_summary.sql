-- One row: the counts that the study page's prose quotes.
-- internal
select
    (select any_value(source) from run_settings) as source,
    (select parse_filename(any_value(source)) from run_settings) as source_name,
    (select any_value(inconsistency_threshold) from run_settings) as threshold,
    (select count(*) from networks) as n_records,
    (select count(*) from networks where origin = 'added') as n_added,
    (select count(*) from eligibility where eligible) as n_eligible,
    count(*) as n_compared,
    coalesce(sum(n_studies), 0)::bigint as n_studies,
    coalesce(sum(n_treatments), 0)::bigint as n_treatments,
    coalesce(sum(n_treatments * (n_treatments - 1) // 2), 0)::bigint as n_comparisons,
    max(n_treatments * (n_treatments - 1) // 2) as most_comparisons,
    (select count(*) // 2 from prior_driven_pairs semi join compared_networks using (network_id)) as n_prior_driven,
    (select count(distinct network_id) from prior_driven_pairs semi join compared_networks using (network_id)) as n_prior_driven_networks,
    (select count(distinct network_id) from heterogeneity_ratios where is_zero) as n_zero_tau2,
    (select count(*) from scenario_networks where is_reversed) as n_reversed,
    count(*) filter (objectivity = 'objective') as n_objective
from compared_networks
join network_covariates using (network_id)
join networks using (network_id)
