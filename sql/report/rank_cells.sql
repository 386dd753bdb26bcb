-- One row per pair of methods, shade and pair of ranks, with one treatment that it holds, for hovering to name.
-- internal
-- stored
with examples as (
    select
        method, reference_method, factor, tertile, reference_rank, rank,
        count(distinct network_id) as n_networks,
        min({'network': cited, 'unit': treatment}) as example
    from ranking_differences
    join network_groups using (network_id)
    join record_index using (network_id)
    join treatment_labels using (network_id, treatment_id)
    where not prior_driven
    group by method, reference_method, factor, tertile, reference_rank, rank
)

select
    method,
    reference_method,
    factor,
    tertile,
    reference_rank,
    rank,
    n_treatments,
    share,
    n_networks,
    example.network as network,
    example.unit as unit
from rank_agreement
join examples using (method, reference_method, factor, tertile, reference_rank, rank)
