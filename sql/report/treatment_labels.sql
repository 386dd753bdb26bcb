-- One row per treatment: a label that is unique in its network, and its place in the order of coding.
-- internal
select
    network_id,
    treatment_id,
    case
        when not is_named then 'Treatment ' || treatment_id
        when count(*) over (partition by network_id, name) > 1 then name || ' (' || treatment_id || ')'
        else name
    end as treatment,
    row_number() over (partition by network_id order by try_cast(treatment_id as double) nulls last, treatment_id) as place
from treatments
