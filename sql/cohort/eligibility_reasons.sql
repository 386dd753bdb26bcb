-- One row per reason that eligibility can give, in the order in which they apply.
-- key: reason
select
    step, -- Place in the order, from 1.
    reason, -- The value in eligibility.
    description -- What it means.
from (
    values
    (1, 'not_binary', 'The outcome is not binary'),
    (2, 'no_arm_data', 'No arm-level counts could be read'),
    (3, 'counts_missing', 'Some counts are missing'),
    (4, 'counts_invalid', 'Some counts are impossible'),
    (5, 'disconnected', 'The treatments form separate groups'),
    (6, 'excluded', 'Excluded by a correction or by the user'),
    (7, 'duplicate', 'The same counts as another network'),
    (8, 'direction_unknown', 'Not known whether the event is beneficial or harmful'),
    (9, 'untested', 'The inconsistency test has no result'),
    (10, 'inconsistent', 'Inconsistent by the design-by-treatment test'),
    (11, 'eligible', 'Eligible')
) as reasons (step, reason, description)
