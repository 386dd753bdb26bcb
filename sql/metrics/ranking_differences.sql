-- One row per treatment of a compared network and pair of the protocol's methods: how its rank and SUCRA differ.
-- Signed differences cancel within a network, so average their absolute values.
-- The main analysis leaves out the rows that are prior_driven.
-- stored
-- key: network_id, treatment_id, method, reference_method
select
    own.network_id,
    own.treatment_id,
    method_pairs.method,
    method_pairs.reference_method,
    own.rank, -- The treatment's rank by the method; 1 is best.
    other.rank as reference_rank, -- Its rank by the reference method.
    own.rank - other.rank as rank_difference, -- rank minus reference_rank.
    own.sucra, -- The treatment's SUCRA by the method, or its P-score if that is frequentist.
    other.sucra as reference_sucra, -- Its SUCRA by the reference method.
    own.sucra - other.sucra as sucra_difference, -- sucra minus reference_sucra.
    sqrt(own.sucra_mcse ** 2 + other.sucra_mcse ** 2) as sucra_difference_mcse, -- Monte Carlo standard error of sucra_difference.
    own.prior_driven,
    own.has_single_arm_variance or other.has_single_arm_variance as has_single_arm_variance -- One method gives each treatment its own σ, and this one has a single arm, so its σ comes from the prior.
from rankings as own
join rankings as other using (network_id, treatment_id)
join compared_networks using (network_id)
join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
