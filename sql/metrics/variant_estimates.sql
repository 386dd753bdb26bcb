-- One row per variant of a network, comparison that it keeps and method.
-- internal
select variant, in_protocol, turned_estimates.*
from turned_estimates
join variant_fits using (network_id, method)
where (variant = 'with_prior_driven' or not prior_driven) and not (variant = 'without_single_arm' and has_single_arm)
