-- One row per pair of methods, group of compared networks and pair of ranks that some treatment was given.
-- Networks with a prior-driven comparison are left out.
-- stored
-- key: method, reference_method, factor, tertile, reference_rank, rank
select
    method,
    reference_method,
    factor,
    tertile,
    reference_rank,
    rank,
    count(*) as n_treatments, -- Treatments with these two ranks.
    n_treatments / sum(n_treatments) over (partition by method, reference_method, factor, tertile, reference_rank) as share -- Their share of the treatments with this reference_rank.
from ranking_differences
join network_groups using (network_id)
where not prior_driven
group by method, reference_method, factor, tertile, reference_rank, rank
