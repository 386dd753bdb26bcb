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
    ('with_prior_driven', 'With prior-driven comparisons', null, 2),
    ('without_single_arm', 'Without single-arm treatments', null, 3),
    ('without_overlap', 'Without overlapping networks', null, 4),
    ('with_inconsistent', 'Inconsistent networks included', 0, 5),
    ('threshold_0.05', 'Inconsistency threshold 0.05', 0.05::double, 6),
    ('threshold_0.20', 'Inconsistency threshold 0.20', 0.20::double, 7),
    ('without_repaired', 'Without repaired data', null, 8),
    ('catalogue_labels', 'Catalogue’s directions uncorrected', null, 9),
    ('equal_weights', 'Networks weighted equally', null, 10)
) as listed (scenario, description, threshold, place)
