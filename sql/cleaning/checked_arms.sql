-- One row per raw arm, with its study filled in and its counts judged and rounded (cleaning rules 1 to 5).
-- internal
-- stored
-- key: network_id, position
with filled as (
    select
        network_id,
        position,
        file,
        file_row,
        concat(file, ', sheet ' || sheet, ', row ', file_row) as place,
        coalesce(study_id, treatment_id, events_text, participants_text) is null as is_blank,
        study_id is null as continues_study,
        last_value(study_id ignore nulls) over (partition by network_id order by position) as study_id,
        study_name,
        treatment_id,
        events_text,
        participants_text,
        events as raw_events,
        participants as raw_participants
    from raw_arms
),

judged as (
    select
        *,
        case
            when is_blank then null
            when study_id is null or treatment_id is null or raw_events is null or raw_participants is null
                then 'counts_missing'
            when raw_events < 0 or raw_events > raw_participants or raw_participants > 1e9 then 'counts_invalid'
        end as fault
    from filled
)

select
    network_id,
    position,
    file,
    file_row,
    place,
    is_blank,
    continues_study,
    study_id,
    study_name,
    treatment_id,
    events_text,
    participants_text,
    raw_events,
    raw_participants,
    fault,
    count(fault) over (partition by network_id) = 0 and not is_blank as is_usable,
    -- A half that a spreadsheet formula left a hair short is still a half.
    case when fault is null then floor(round(raw_events, 9) + 0.5)::bigint end as events,
    case when fault is null then floor(round(raw_participants, 9) + 0.5)::bigint end as participants
from judged
