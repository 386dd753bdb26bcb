-- One row per connected network with the same counts, whatever the labels, as an earlier one. Excluded ones take no part.
-- internal
-- stored
-- key: network_id
with network_counts as (
    select network_id, string_agg(counts, ';' order by counts) as counts
    from study_fingerprints
    group by network_id
)

select
    network_id,
    first_value(network_id) over (partition by network_counts.counts order by records.position) as original_id
from network_counts
inner join connected_networks using (network_id)
inner join records using (network_id)
inner join networks using (network_id)
where not networks.is_excluded
qualify network_id <> original_id
