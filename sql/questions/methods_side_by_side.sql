-- One row per network and ordered pair of treatments: the published protocol's odds ratios with their 95% intervals, as text.
-- A fit that did not converge shows as null. named_estimates has every method.
-- key: network_id, treatment_id, comparator_id
with converged as (
    select
        network_id, method, treatment, comparator, treatment_id, comparator_id, prior_driven, is_draft,
        has_single_arm_variance, odds_ratio_text(odds_ratio, ci_low, ci_high) as estimate
    from named_estimates
    where status = 'converged' and method in ('csm1', 'csm2', 'csm3', 'asm1', 'asm2')
)

select
    network_id,
    treatment,
    comparator,
    any_value(estimate) filter (method = 'csm1') as csm1, -- Contrast synthesis, Bayesian, vague prior on τ.
    any_value(estimate) filter (method = 'csm2') as csm2, -- Contrast synthesis, Bayesian, empirical prior on τ².
    any_value(estimate) filter (method = 'csm3') as csm3, -- Contrast synthesis, frequentist.
    any_value(estimate) filter (method = 'asm1') as asm1, -- Arm synthesis, one variance.
    any_value(estimate) filter (method = 'asm2') as asm2, -- Arm synthesis, a variance for each treatment.
    prior_driven,
    bool_or(is_draft) as is_draft, -- Whether any of the fits is below the default precision.
    treatment_id,
    comparator_id,
    bool_or(has_single_arm_variance) as has_single_arm_variance -- One of the two has a single arm, so asm2 takes its σ from the prior.
from converged
group by network_id, treatment, comparator, prior_driven, treatment_id, comparator_id
