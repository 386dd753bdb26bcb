-- One row per decision, pair of methods and shade, with the names that charts and tables print.
-- internal
select
    outcomes.place as outcome_place,
    method_pairs.place as pair_place,
    factor,
    tertile,
    decision,
    title as outcome_title,
    method,
    reference_method,
    pair,
    n_changed,
    n_units,
    share as estimate,
    ci_low,
    ci_high
from decision_changes
join outcomes on outcome = decision
join method_pairs using (method, reference_method)
