-- One row per method: the median size of its difference from the reference in log odds ratio, in the main analysis.
-- internal
-- stored
select own.method, median(abs(own.log_or - other.log_or)) as median_abs_difference
from main_estimates as own
join main_estimates as other using (network_id, baseline_id, treatment_id)
where other.method = (select reference from protocol) and own.method <> other.method
group by own.method
