-- One row per compared network and factor, with its tertile over those networks. Equal values share a tertile.
-- stored
-- key: network_id, factor
with listed as (
    select
        network_id,
        factor,
        case factor
            when 'treatments_per_study' then treatments_per_study
            when 'treatments_per_comparison' then treatments_per_comparison
            when 'studies_per_comparison' then studies_per_comparison
            when 'rare_arm_share' then rare_arm_share
        end as value
    from network_covariates
    join compared_networks using (network_id)
    cross join factors
),

cuts as (
    select factor, quantile_disc(value, 1 / 3) as lower_cut, quantile_disc(value, 2 / 3) as upper_cut
    from listed
    group by factor
)

select
    network_id,
    listed.factor, -- The factor, named as its column in network_covariates.
    value, -- The network's value of the factor.
    1 + (value > lower_cut)::integer + (value > upper_cut)::integer as tertile -- 1 is the lowest third of networks, 3 the highest.
from listed
join cuts using (factor)
