-- One row per scenario, network and pair of methods that rank different treatments first: how firm the change is.
-- internal
with firsts as (
    select scenario, network_id, method, treatment_id from scenario_rankings where rank = 1
),

rivals as (
    select scenario, network_id, own.method, other.method as reference_method, own.treatment_id, other.treatment_id as rival_id
    from firsts as own
    join firsts as other using (scenario, network_id)
    join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
    where own.treatment_id <> other.treatment_id
),

-- What each of the two methods says of the two rivals.
judged as (
    select
        scenario, rivals.network_id, rivals.method, reference_method,
        bool_and(gap <> 0 and not is_within_noise) as is_beyond_noise,
        bool_or(ci_low > 1 or ci_high < 1) as is_separated
    from (select *, unnest([method, reference_method]) as judge from rivals) as rivals
    join sucra_gaps as gaps
        on (gaps.network_id, gaps.method, gaps.treatment_id, gaps.rival_id)
        = (rivals.network_id, judge, rivals.treatment_id, rivals.rival_id)
    join named_estimates as named
        on (named.network_id, named.method, named.treatment_id, named.comparator_id)
        = (rivals.network_id, judge, rivals.treatment_id, rivals.rival_id)
    group by scenario, rivals.network_id, rivals.method, reference_method, rivals.treatment_id, rivals.rival_id
)

select
    scenario,
    network_id,
    method,
    reference_method,
    bool_or(is_beyond_noise) as is_beyond_noise,
    bool_or(judged.is_beyond_noise and is_separated) as is_separated
from judged
group by scenario, network_id, method, reference_method
