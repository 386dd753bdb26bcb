-- One row per scenario and network that it covers. Only networks whose five fits all converged are compared.
-- internal
-- stored
with converged as (
    select network_id
    from fits
    where status = 'converged'
    group by network_id
    having count(*) = 5
)

select
    scenario,
    network_id,
    scenario = 'catalogue_labels' and coalesce(catalogue_direction <> direction, false) as is_reversed,
    -- Ranks and τ² belong to the whole network, so one prior-driven comparison takes them out.
    scenario <> 'without_prior_driven' or network_id not in (select network_id from prior_driven_pairs) as is_whole
from converged
join eligibility using (network_id)
join networks using (network_id)
left join inconsistency_tests using (network_id)
cross join scenarios
where case
        when threshold is null then eligible
        else reason in ('eligible', 'inconsistent') and coalesce(p_value >= threshold, true)
    end
    and not (scenario = 'without_repaired' and is_repaired)
