-- One row per thing that the study measures: a multilevel metric or a decision.
-- internal
select outcome, title, kind, place, title || case kind when 'ratio' then ' (log)' when 'share' then ' (share)' else '' end as label
from (
    values
    ('log_or', 'Difference in log odds ratio, as coded', 'difference', 1),
    ('log_or_turned', 'Difference in log odds ratio, turned', 'difference', 2),
    ('log_se', 'Ratio of standard errors', 'ratio', 3),
    ('abs_rank_difference', 'Absolute difference in rank', 'difference', 4),
    ('abs_sucra_difference', 'Absolute difference in SUCRA', 'difference', 5),
    ('log_tau2', 'Ratio of τ²', 'ratio', 6),
    ('best_treatment', 'Best treatment differs', 'share', 7),
    ('best_beyond_noise', 'Best differs beyond Monte Carlo error', 'share', 8),
    ('best_separated', 'Best differs, and an interval separates the rivals', 'share', 9),
    ('top_three', 'Top three differ', 'share', 10),
    ('direction', 'Effect changes direction', 'share', 11),
    ('significance', 'Only one interval excludes no effect', 'share', 12),
    ('significance_lost', 'Interval no longer excludes no effect', 'share', 13)
) as listed (outcome, title, kind, place)
