-- One row per scenario, network, pair of methods and decision: how many times it could change, and how many it did.
-- internal
-- stored
with ranked as (
    select
        scenario,
        network_id,
        own.method,
        other.method as reference_method,
        count(*) as n_treatments,
        bool_or((own.rank = 1) <> (other.rank = 1)) as best_differs,
        bool_or((own.rank <= 3) <> (other.rank <= 3)) as top_three_differ
    from scenario_rankings as own
    join scenario_rankings as other using (scenario, network_id, treatment_id)
    join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
    group by scenario, network_id, own.method, other.method
),

by_network as (
    select
        scenario,
        network_id,
        method,
        reference_method,
        unnest(['best_treatment', 'best_beyond_noise', 'best_separated', 'top_three']) as decision,
        unnest([1, 1, 1, (n_treatments > 3)::integer]) as n_units,
        unnest([best_differs, coalesce(is_beyond_noise, false), coalesce(is_separated, false), top_three_differ]::integer[]) as n_changed
    from ranked
    left join best_changes using (scenario, network_id, method, reference_method)
),

by_comparison as (
    select
        scenario,
        network_id,
        own.method,
        other.method as reference_method,
        unnest(['direction', 'significance', 'significance_lost']) as decision,
        unnest([count(*), count(*), count_if(other.excludes_no_effect)]) as n_units,
        unnest([
            -- Rounded so that an effect of zero has no direction, whatever its rounding error.
            count_if(round(own.log_or, 10) * round(other.log_or, 10) < 0),
            count_if(own.excludes_no_effect <> other.excludes_no_effect),
            count_if(other.excludes_no_effect and not own.excludes_no_effect)
        ]) as n_changed
    from scenario_estimates as own
    join scenario_estimates as other using (scenario, network_id, baseline_id, treatment_id)
    join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
    group by scenario, network_id, own.method, other.method
)

select
    scenario,
    network_id,
    method,
    reference_method,
    decision,
    n_units::integer as n_units,
    n_changed::integer as n_changed
from (from by_network union all from by_comparison)
where n_units > 0
