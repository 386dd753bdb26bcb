-- One row for each of the ten networks on which the methods disagree most.
-- internal
select
    place, page, cited, outcome, n_studies, n_treatments, rare_arm_share, spread, median_log_or_range, disputed_share,
    n_best_treatments, prior_driven, has_single_arm_variance,
    (select method from protocol_methods where method = 'asm2') as set_aside,
    spread_without_asm2 as spread_without,
    place_without_asm2 as place_without,
    2 * spread_without < spread as is_mostly_set_aside
from network_discordance
join (select network_id, page, cited, coalesce(outcome_description, outcome) as outcome from record_index) using (network_id)
join network_covariates using (network_id)
where place <= 10 and spread is not null
