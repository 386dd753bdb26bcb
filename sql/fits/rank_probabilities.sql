-- One row per network, method, treatment and rank. A frequentist method's are simulated from its normal approximation.
-- key: network_id, method, treatment_id, rank
with unnested as (
    select network_id, method, unnest(treatments) as summary
    from fit_records
),

by_most_events as (
    select
        network_id,
        method,
        summary.treatment_id as treatment_id,
        len(summary.rank_probabilities) as n_treatments,
        unnest(range(1, len(summary.rank_probabilities) + 1)) as place,
        unnest(summary.rank_probabilities) as probability
    from unnested
)

select
    by_most_events.network_id,
    by_most_events.method,
    by_most_events.treatment_id, -- The treatment's id.
    case direction when 'beneficial' then place else n_treatments + 1 - place end as rank, -- 1 is best.
    probability, -- Probability that the treatment has this rank.
    rankings.prior_driven,
    rankings.has_single_arm_variance
from by_most_events
join networks using (network_id)
join rankings using (network_id, method, treatment_id)
