-- One row per factor that may modify the differences between methods.
-- internal
select factor, title, place
from (
    values
    ('treatments_per_study', 'Treatments per study', 1),
    ('treatments_per_comparison', 'Treatments per direct comparison', 2),
    ('studies_per_comparison', 'Studies per direct comparison', 3),
    ('rare_arm_share', 'Share of arms with fewer than 10 events', 4)
) as listed (factor, title, place)
