-- One row per treatment: a label that is unique in its network, and its place in the order of coding.
-- internal
-- stored
-- key: network_id, treatment
with named as (
    select network_id, treatment_id, place, case when is_named then name else 'Treatment ' || treatment_id end as name
    from treatments
),

told_apart as (
    select
        network_id, treatment_id, place,
        name || case when count(*) over (partition by network_id, name) > 1 then ' (' || treatment_id || ')' else '' end as label
    from named
)

select
    network_id,
    treatment_id,
    -- A third treatment may be named like one of those labels. Numbering them all settles it.
    case when count(distinct label) over network < count(*) over network then place || '. ' || label else label end as treatment,
    place
from told_apart
window network as (partition by network_id)
