-- One row per compared network: its tertile of each factor.
-- internal
select
    network_id,
    any_value(tertile) filter (factor = 'treatments_per_study') as treatments_per_study_tertile,
    any_value(tertile) filter (factor = 'treatments_per_comparison') as treatments_per_comparison_tertile,
    any_value(tertile) filter (factor = 'studies_per_comparison') as studies_per_comparison_tertile,
    any_value(tertile) filter (factor = 'rare_arm_share') as rare_arm_share_tertile
from network_factors
group by network_id
