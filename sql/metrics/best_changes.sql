-- One row per variant, network and pair of methods that rank different treatments first: how firm the change is.
-- internal
with firsts as (
    select variant, network_id, method, treatment_id from variant_rankings where rank = 1
),

rivals as (
    select variant, network_id, own.method, other.method as reference_method, own.treatment_id, other.treatment_id as rival_id
    from firsts as own
    join firsts as other using (variant, network_id)
    join decision_pairs on decision_pairs.method = own.method and decision_pairs.reference_method = other.method
    where own.treatment_id <> other.treatment_id
),

-- What each of the two methods says of the two rivals.
judged as (
    select
        variant, rivals.network_id, rivals.method, reference_method,
        bool_and(gap <> 0 and not is_within_noise) as is_beyond_noise,
        bool_or(excludes_no_effect) as is_separated
    from (select *, unnest([method, reference_method]) as judge from rivals) as rivals
    join sucra_gaps as gaps
        on (gaps.network_id, gaps.method, gaps.treatment_id, gaps.rival_id)
        = (rivals.network_id, judge, rivals.treatment_id, rivals.rival_id)
    join turned_estimates as pair
        on pair.network_id = rivals.network_id
        and pair.method = judge
        and least(pair.baseline_id, pair.treatment_id) = least(rivals.treatment_id, rivals.rival_id)
        and greatest(pair.baseline_id, pair.treatment_id) = greatest(rivals.treatment_id, rivals.rival_id)
    group by variant, rivals.network_id, rivals.method, reference_method, rivals.treatment_id, rivals.rival_id
)

select
    variant,
    network_id,
    method,
    reference_method,
    bool_or(is_beyond_noise) as is_beyond_noise,
    bool_or(judged.is_beyond_noise and is_separated) as is_separated
from judged
group by variant, network_id, method, reference_method
