-- One row per treatment and method, best first by the mean SUCRA of the methods.
-- internal
with close_calls as (
    select network_id, method, treatment_id, bool_or(is_within_noise) as is_within_noise
    from sucra_gaps
    group by network_id, method, treatment_id
),

averaged as (
    select
        network_id, treatment, method, sucra, sucra_mcse, rank, is_within_noise, status,
        round(avg(sucra) over (partition by network_id, treatment), 9) as mean_sucra
    from rankings
    join close_calls using (network_id, method, treatment_id)
    join treatment_labels using (network_id, treatment_id)
)

select
    network_id,
    dense_rank() over (partition by network_id order by mean_sucra desc, treatment) as place,
    treatment,
    method,
    sucra,
    sucra_mcse,
    rank,
    is_within_noise,
    status
from averaged
