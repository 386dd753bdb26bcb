-- One row per treatment, method and rank, in the order of treatment_ranks.
-- internal
with ranked as materialized (
    -- Left to itself, DuckDB may join the probabilities to every treatment's ranks before it matches the treatments.
    select treatment_ranks.*, treatment_id from treatment_ranks join treatment_labels using (network_id, treatment)
)

select
    network_id,
    ranked.place,
    treatment,
    method,
    rank_probabilities.rank,
    round(probability, 4) as probability,
    status,
    ranked.prior_driven,
    is_unbounded,
    ranked.has_single_arm_variance
from rank_probabilities
join ranked using (network_id, treatment_id, method)
