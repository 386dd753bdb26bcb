-- One row: the counts that the study page's prose quotes.
-- internal
with supported as (
    select network_id, has_single_arm from main_estimates where method = (select reference from protocol)
)

select
    (select any_value(source) from run_settings) as source,
    (select parse_filename(any_value(source)) from run_settings) as source_name,
    (select any_value(inconsistency_threshold) from run_settings) as threshold,
    (select any_value(default_ess) from run_settings) as default_ess,
    (select in_words from protocol) as n_methods,
    (select count(*) from networks) as n_records,
    (select count(*) from records where is_catalogued) as n_catalogued,
    (select count(*) from networks where origin = 'added') as n_added,
    (select count(*) from eligibility where eligible) as n_eligible,
    count(*) as n_compared,
    coalesce(sum(n_studies), 0)::bigint as n_studies,
    coalesce(sum(n_treatments), 0)::bigint as n_treatments,
    coalesce(sum(n_treatments * (n_treatments - 1) // 2), 0)::bigint as n_comparisons,
    (select count(*) from compared_networks join inconsistency_tests using (network_id) where df = 0) as n_untestable,
    (select count(*) from supported) as n_supported,
    n_comparisons - (select count(*) from supported) as n_prior_driven,
    (select count(*) from supported group by network_id order by count(*) desc limit 1) as most_comparisons,
    (select count(*) from supported where has_single_arm) as n_single_arm,
    count(*) filter (is_whole) as n_whole,
    coalesce(sum(n_treatments) filter (is_whole), 0)::bigint as n_ranked,
    n_compared - n_whole as n_prior_driven_networks,
    (select count(*) from overlapping_networks) as n_overlapping,
    (select count(*) from scenario_networks where variant = 'reversed' and is_whole) as n_reversed,
    count(*) filter (objectivity = 'objective') as n_objective
from scenario_networks
join network_covariates using (network_id)
join networks using (network_id)
where scenario = 'main'
