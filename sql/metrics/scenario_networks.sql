-- One row per scenario and network that it covers, and what it keeps of that network.
-- Most scenarios leave most networks as they are, so results are worked out once for each variant of a network.
-- internal
-- stored
with flagged as (
    select
        network_id,
        network_id in (select network_id from unbounded_treatments) as has_prior_driven,
        network_id in (
            select network_id from treatment_summaries semi join protocol_methods using (method) where has_single_arm_variance
        ) as has_single_arm
    from converged_networks
)

select
    scenario,
    network_id,
    case
        when scenario = 'with_prior_driven' and has_prior_driven then scenario
        when scenario = 'without_single_arm' and has_single_arm then scenario
        when scenario = 'catalogue_labels' and catalogue_direction <> direction then 'reversed'
        else 'main'
    end as variant,
    -- Ranks and τ² belong to the whole network, so one comparison left out takes them out.
    variant = 'with_prior_driven' or not (has_prior_driven or variant = 'without_single_arm') as is_whole
from flagged
join eligibility using (network_id)
join networks using (network_id)
left join inconsistency_tests using (network_id)
cross join scenarios
where case
        when threshold is null then eligible
        else reason in ('eligible', 'inconsistent') and coalesce(p_value >= threshold, true)
    end
    and not (scenario = 'without_repaired' and is_repaired)
    and not (scenario = 'without_overlap' and network_id in (select network_id from overlapping_networks))
