-- One row per point of a Bland–Altman plot, as readers save it: with the prior-driven ones, and what each shading needs.
-- internal
select
    metric,
    network_id,
    baseline_id,
    treatment_id,
    method,
    reference_method,
    prior_driven,
    average,
    difference,
    treatments_per_study_tertile,
    treatments_per_comparison_tertile,
    studies_per_comparison_tertile,
    rare_arm_share_tertile
from paired_values
join network_tertiles using (network_id)
