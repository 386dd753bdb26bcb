-- One row per record, with corrections and the user's labels applied.
-- key: network_id
with labelled as (
    select
        network_id,
        any_value(value) filter (field = 'first_author') as first_author,
        any_value(try_cast(value as integer)) filter (field = 'year') as year,
        any_value(value) filter (field = 'journal') as journal,
        any_value(value) filter (field = 'title') as title,
        any_value(value) filter (field = 'doi') as doi,
        any_value(value) filter (field = 'outcome') as outcome,
        any_value(value) filter (field = 'direction') as direction,
        any_value(value) filter (field = 'objectivity') as objectivity,
        any_value(value) filter (field = 'comparison_type') as comparison_type,
        bool_or(field = 'excluded' and value = 'true') as is_excluded
    from current_labels
    group by network_id
),

repaired as (
    select distinct network_id from cleaning_notes where changes_counts
)

select
    records.network_id,
    coalesce(labelled.first_author, records.first_author) as first_author, -- First author of the review.
    coalesce(labelled.year, records.year) as year, -- Year of publication.
    coalesce(labelled.journal, records.journal) as journal, -- Journal of publication.
    coalesce(labelled.title, records.title) as title, -- Title of the review.
    labelled.doi, -- Digital object identifier, where a label gives one.
    coalesce(labelled.outcome, records.outcome) as outcome, -- The outcome that is counted.
    records.outcome_description,
    nullif(coalesce(labelled.direction, records.direction), 'unknown') as direction, -- Whether an event is 'beneficial' or 'harmful'; null if unknown.
    nullif(coalesce(labelled.objectivity, records.objectivity), 'unknown') as objectivity, -- 'objective', 'semi-objective' or 'subjective'; null if unknown.
    nullif(coalesce(labelled.comparison_type, records.comparison_type), 'unknown') as comparison_type, -- 'pharmacological vs placebo', 'pharmacological vs pharmacological' or 'non-pharmacological vs any'; null if unknown.
    case when records.is_catalogued then records.direction else nullif(labelled.direction, 'unknown') end as catalogue_direction, -- The direction before corrections; equal to direction outside a catalogue.
    case when records.is_catalogued then records.objectivity else nullif(labelled.objectivity, 'unknown') end as catalogue_objectivity, -- The objectivity before corrections.
    case when records.is_catalogued then records.comparison_type else nullif(labelled.comparison_type, 'unknown') end as catalogue_comparison_type, -- The comparison type before corrections.
    coalesce(labelled.is_excluded, false) as is_excluded, -- Whether a correction or the user keeps it out of the study.
    repaired.network_id is not null as is_repaired, -- Whether a cleaning rule rounded, summed or dropped any counts.
    records.origin,
    records.file
from records
left join labelled using (network_id)
left join repaired using (network_id)
