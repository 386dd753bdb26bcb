-- One row per comparison of a compared network and pair of the protocol's methods: how the log odds ratio and its standard error differ.
-- The main analysis leaves out the rows that are prior_driven.
-- key: network_id, baseline_id, treatment_id, method, reference_method
with compared as (
    select
        network_id, baseline_id, treatment_id, method, log_or, log_or_turned, se, log_or_mcse, se_mcse,
        excludes_no_effect, prior_driven, has_single_arm_variance
    from turned_estimates
    semi join compared_networks using (network_id)
)

select
    own.network_id,
    own.baseline_id,
    own.treatment_id,
    method_pairs.method,
    method_pairs.reference_method,
    own.log_or, -- The method's log odds ratio of treatment_id against baseline_id.
    other.log_or as reference_log_or, -- The reference method's log odds ratio.
    own.log_or - other.log_or as log_or_difference, -- log_or minus reference_log_or. Its sign depends on which treatment was coded first.
    own.log_or_turned - other.log_or_turned as log_or_turned_difference, -- The same, with the comparison turned so that its mean over the protocol's methods is positive: negative is nearer to no effect.
    sqrt(own.log_or_mcse ** 2 + other.log_or_mcse ** 2) as log_or_difference_mcse, -- Monte Carlo standard error of either difference.
    own.se, -- The method's standard error.
    other.se as reference_se, -- The reference method's standard error.
    own.se / other.se as se_ratio, -- se over reference_se.
    sqrt((own.se_mcse / own.se) ** 2 + (other.se_mcse / other.se) ** 2) as log_se_ratio_mcse, -- Monte Carlo standard error of ln(se_ratio).
    own.excludes_no_effect, -- The method's 95% interval excludes an odds ratio of 1.
    other.excludes_no_effect as reference_excludes_no_effect, -- The reference method's 95% interval excludes an odds ratio of 1.
    own.prior_driven,
    own.has_single_arm_variance or other.has_single_arm_variance as has_single_arm_variance -- One method gives each treatment its own σ, and one treatment has a single arm, so its σ comes from the prior.
from compared as own
join compared as other using (network_id, baseline_id, treatment_id)
join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
