-- One row per scenario and network that it covers, and what it keeps of that network.
-- internal
-- stored
select
    scenario,
    network_id,
    scenario = 'catalogue_labels' and coalesce(catalogue_direction <> direction, false) as is_reversed,
    scenario = 'with_prior_driven' as keeps_prior_driven,
    scenario <> 'without_single_arm' as keeps_single_arm,
    -- Ranks and τ² belong to the whole network, so one comparison left out takes them out.
    (keeps_prior_driven or network_id not in (select network_id from unbounded_treatments))
    and (keeps_single_arm or network_id not in (select network_id from treatment_summaries where has_single_arm_variance)) as is_whole
from converged_networks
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
