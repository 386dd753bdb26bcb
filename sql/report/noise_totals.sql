-- One row per quantity: its Monte Carlo noise over all pairs of methods.
-- internal
select
    quantity,
    sum(n_units)::bigint as total,
    sum(n_within_noise)::bigint as within_noise,
    within_noise / total as share,
    min(share_within_noise) as lowest,
    max(share_within_noise) as highest
from monte_carlo_noise
group by quantity
