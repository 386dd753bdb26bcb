-- One row per cleaned arm. A network with missing or impossible counts has none.
-- stored
-- key: network_id, study_id, treatment_id
select
    network_id, -- The network.
    study_id, -- The study, unique within its network.
    treatment_id, -- The treatment, unique within its network.
    events, -- Participants with the event.
    participants -- Participants in the arm.
from pooled_arms
where n_study_arms > 1
order by network_id, study_id, treatment_id
