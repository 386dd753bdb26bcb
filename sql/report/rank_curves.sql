-- One row per treatment, method and rank, in the order of treatment_ranks.
-- internal
select
    network_id,
    treatment_ranks.place,
    treatment,
    method,
    rank_probabilities.rank,
    round(probability, 4) as probability,
    status,
    treatment_ranks.prior_driven,
    is_unbounded,
    treatment_ranks.has_single_arm_variance
from rank_probabilities
join treatment_labels using (network_id, treatment_id)
join treatment_ranks using (network_id, treatment, method)
