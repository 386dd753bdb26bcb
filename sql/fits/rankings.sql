-- One row per network, method and treatment. A network without a direction has none.
-- key: network_id, method, treatment_id
with directed as (
    select
        network_id,
        method,
        treatment_id,
        -- Rounded so that SUCRAs that differ by rounding error alone share a rank.
        round(case direction when 'beneficial' then sucra_if_beneficial else 1 - sucra_if_beneficial end, 12) as sucra,
        sucra_mcse,
        has_single_arm_variance
    from treatment_summaries
    join networks using (network_id)
    where direction is not null
)

select
    directed.network_id,
    directed.method,
    treatment_id,
    sucra, -- Surface under the cumulative ranking curve, or a frequentist method's P-score; 1 is best.
    sucra_mcse,
    rank() over (partition by directed.network_id, directed.method order by sucra desc) as rank, -- 1 is best; equal SUCRAs share the better rank.
    fits.status,
    fits.is_draft,
    directed.network_id in (select network_id from unbounded_treatments) as prior_driven, -- The network has a prior-driven comparison, on which all its ranks depend. unbounded_treatments gives the cause.
    has_single_arm_variance
from directed
join fits using (network_id, method)
