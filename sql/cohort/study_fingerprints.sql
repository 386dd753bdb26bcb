-- One row per study: its counts as one text, which no label or order of arms changes.
-- internal
select
    network_id,
    string_agg(concat(events, '/', participants), ' ' order by events, participants) as counts,
    sum(participants) as participants
from arms
group by network_id, study_id
