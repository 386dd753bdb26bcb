-- One row per metric and method of other_methods, with the names that charts and tables print.
-- internal
select
    outcomes.place as outcome_place,
    methods.place as method_place,
    metric,
    label as outcome_title,
    other_methods.* exclude (metric)
from other_methods
join outcomes on outcome = metric
join methods using (method)
