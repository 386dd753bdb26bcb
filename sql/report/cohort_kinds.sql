-- One row per label that compared networks have, and how many have it.
-- internal
with labelled as (
    select
        unnest([1, 2, 3]) as place,
        unnest(['Event', 'Outcome', 'Comparison']) as title,
        coalesce(unnest([direction, objectivity, comparison_type]), 'unknown') as label
    from networks
    join compared_networks using (network_id)
)

select place, title, label, count(*) as n_networks, n_networks / sum(n_networks) over (partition by place) as share
from labelled
group by place, title, label
