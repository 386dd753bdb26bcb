-- One row per pair of the protocol's methods and pair of treatments, in a compared network, that the two methods put in opposite order.
-- stored
-- key: network_id, method, reference_method, treatment_id, rival_id
select
    own.network_id,
    method_pairs.method,
    method_pairs.reference_method,
    own.treatment_id, -- The treatment that the method puts ahead.
    own.rival_id, -- The treatment that the reference method puts ahead.
    own.gap as sucra_gap, -- By how much SUCRA the method prefers treatment_id.
    -other.gap as reference_sucra_gap, -- By how much SUCRA the reference method prefers rival_id.
    own.rank = 1 and other.rival_rank = 1 as is_of_best, -- Each treatment is one method's best.
    own.is_within_noise or other.is_within_noise as is_within_noise, -- One of the gaps is less than twice its Monte Carlo error, so another seed might undo the swap.
    own.prior_driven,
    own.has_single_arm_variance or other.has_single_arm_variance as has_single_arm_variance -- One method gives each treatment its own σ, and one treatment has a single arm, so its σ comes from the prior.
from sucra_gaps as own
join sucra_gaps as other using (network_id, treatment_id, rival_id)
join compared_networks using (network_id)
join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
where own.gap > 0 and other.gap < 0
