-- One row per way of running the comparison: the main analysis and its sensitivity analyses.
-- internal
select
    scenario, -- The analysis: main, or the one thing that is changed from it.
    description, -- The analysis in words.
    threshold,
    place
from (
    values
    ('main', 'Main analysis', null, 1),
    ('with_inconsistent', 'Inconsistent networks included', 0, 2),
    ('threshold_0.05', 'Inconsistency threshold 0.05', 0.05::double, 3),
    ('threshold_0.20', 'Inconsistency threshold 0.20', 0.20::double, 4),
    ('without_prior_driven', 'Without prior-driven comparisons', null, 5),
    ('without_repaired', 'Without repaired data', null, 6),
    ('catalogue_labels', 'Catalogue’s directions uncorrected', null, 7),
    ('equal_weights', 'Networks weighted equally', null, 8)
) as listed (scenario, description, threshold, place)
