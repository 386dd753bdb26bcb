-- One row per record: whether it is in the study and, if not, the first reason that applies.
-- key: network_id
with noted as (
    select network_id, list(distinct kind) as kinds from data_notes group by network_id
),

judged as (
    select
        network_id,
        case
            when not records.is_binary then 'not_binary'
            when list_contains(noted.kinds, 'no_arm_data') then 'no_arm_data'
            when list_contains(noted.kinds, 'counts_missing') then 'counts_missing'
            when list_contains(noted.kinds, 'counts_invalid') then 'counts_invalid'
            when list_contains(noted.kinds, 'disconnected') then 'disconnected'
            when list_contains(noted.kinds, 'excluded') then 'excluded'
            when list_contains(noted.kinds, 'duplicate') then 'duplicate'
            when list_contains(noted.kinds, 'direction_unknown') then 'direction_unknown'
            when inconsistency_tests.df = 0 then 'eligible'
            when inconsistency_tests.p_value < run_settings.inconsistency_threshold then 'inconsistent'
            when inconsistency_tests.p_value >= run_settings.inconsistency_threshold then 'eligible'
            else 'untested'
        end as reason
    from records
    left join noted using (network_id)
    left join inconsistency_tests using (network_id)
    left join run_settings on true
)

select
    network_id,
    reason = 'eligible' as eligible, -- Whether the study's results cover the network.
    reason -- 'eligible', or why not: see eligibility_reasons.
from judged
