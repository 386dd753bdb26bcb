-- One row per connected network: its size and the study's four factors.
-- stored
-- key: network_id
with sizes as (
    select
        network_id,
        count(distinct study_id) as n_studies,
        count(distinct treatment_id) as n_treatments,
        count(*) as n_arms,
        sum(participants)::bigint as n_participants,
        avg((events < 10)::integer) as rare_arm_share
    from arms
    group by network_id
),

compared as (
    select network_id, count(*) as n_direct_comparisons from direct_comparisons group by network_id
)

select
    connected_networks.network_id,
    n_studies, -- Studies after cleaning.
    n_treatments, -- Treatments after cleaning.
    n_direct_comparisons, -- Pairs of treatments that share a study.
    n_arms, -- Arms after cleaning.
    n_participants, -- Participants in those arms.
    n_treatments / n_studies as treatments_per_study, -- Factor: treatments divided by studies.
    n_treatments / n_direct_comparisons as treatments_per_comparison, -- Factor: treatments divided by direct comparisons.
    n_studies / n_direct_comparisons as studies_per_comparison, -- Factor: studies divided by direct comparisons.
    rare_arm_share -- Factor: share of arms with fewer than 10 events.
from connected_networks
inner join sizes using (network_id)
inner join compared using (network_id)
