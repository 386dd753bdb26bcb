-- One row per metric and method: the median size of its difference from csm1.
-- internal
select metric, method, median_abs_difference
from limits_of_agreement
where factor = 'none' and reference_method = 'csm1'
