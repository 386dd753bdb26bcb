-- One row per variant, network, pair of methods and decision: how many times it could change, and how many it did.
-- internal
-- stored
with ranked as (
    select
        variant,
        network_id,
        own.method,
        other.method as reference_method,
        count(*) as n_treatments,
        bool_or((own.rank = 1) <> (other.rank = 1)) as best_differs,
        bool_or((own.rank <= 3) <> (other.rank <= 3)) as top_three_differ
    from variant_rankings as own
    join variant_rankings as other using (variant, network_id, treatment_id)
    join decision_pairs on decision_pairs.method = own.method and decision_pairs.reference_method = other.method
    group by variant, network_id, own.method, other.method
),

by_network as (
    select
        variant,
        network_id,
        method,
        reference_method,
        unnest(['best_treatment', 'best_beyond_noise', 'best_separated', 'top_three']) as decision,
        unnest([1, 1, 1, (n_treatments > 3)::integer]) as n_units,
        unnest([best_differs, coalesce(is_beyond_noise, false), coalesce(is_separated, false), top_three_differ]::integer[]) as n_changed
    from ranked
    left join best_changes using (variant, network_id, method, reference_method)
),

by_comparison as (
    select
        variant,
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
    from variant_estimates as own
    join variant_estimates as other using (variant, network_id, baseline_id, treatment_id)
    join decision_pairs on decision_pairs.method = own.method and decision_pairs.reference_method = other.method
    group by variant, network_id, own.method, other.method
)

select
    variant,
    network_id,
    method,
    reference_method,
    decision,
    n_units::integer as n_units,
    n_changed::integer as n_changed
from (from by_network union all from by_comparison)
where n_units > 0
