-- One row per treatment and method, best first by the mean SUCRA of the protocol's methods. Treatments that only the prior places come last.
-- internal
with averaged as (
    select
        network_id, treatment, method, sucra, sucra_mcse, rank, status, prior_driven, has_single_arm_variance,
        n_close_rivals > 0 as is_within_noise,
        cause is not null as is_unbounded,
        round(avg(sucra) filter (in_protocol and not has_single_arm_variance) over (partition by network_id, treatment), 9) as mean_sucra
    from rankings
    join methods using (method)
    join close_rivals using (network_id, method, treatment_id)
    join treatment_labels using (network_id, treatment_id)
    left join unbounded_treatments using (network_id, treatment_id)
)

select
    network_id,
    dense_rank() over (partition by network_id order by is_unbounded, mean_sucra desc, treatment) as place,
    treatment,
    method,
    sucra,
    sucra_mcse,
    rank,
    is_within_noise,
    status,
    prior_driven,
    is_unbounded,
    has_single_arm_variance
from averaged
