-- One row per pair of treatments that share a study.
-- key: network_id, treatment_a, treatment_b
with coded as (
    select network_id, study_id, treatment_id, place from arms inner join treatment_codes using (network_id, treatment_id)
)

select
    a.network_id,
    a.treatment_id as treatment_a, -- The treatment coded first: numeric order, else text order.
    b.treatment_id as treatment_b, -- The other treatment.
    count(*) as n_studies -- Studies that have both.
from coded as a
inner join coded as b using (network_id, study_id)
where a.place < b.place
group by a.network_id, a.treatment_id, b.treatment_id
