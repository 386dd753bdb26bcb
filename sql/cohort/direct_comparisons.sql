-- One row per pair of treatments that share a study.
-- key: network_id, treatment_a, treatment_b
select
    a.network_id,
    a.treatment_id as treatment_a, -- The treatment coded first: numeric order, else text order.
    b.treatment_id as treatment_b, -- The other treatment.
    count(*) as n_studies -- Studies that have both.
from arms as a
inner join arms as b using (network_id, study_id)
where
    (coalesce(try_cast(a.treatment_id as double), 'infinity'::double), a.treatment_id)
    < (coalesce(try_cast(b.treatment_id as double), 'infinity'::double), b.treatment_id)
group by a.network_id, a.treatment_id, b.treatment_id
