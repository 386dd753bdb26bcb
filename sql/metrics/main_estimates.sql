-- One row per comparison of the main analysis and method.
-- internal
select * exclude (variant)
from variant_estimates
semi join compared_networks using (network_id)
where variant = 'main'
