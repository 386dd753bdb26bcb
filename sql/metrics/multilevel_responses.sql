-- One row per variant of a network, metric, model, unit and method: what the multilevel models are fitted to.
-- A model is named after the one method that it sets against the reference. The protocol's shared model has a null.
-- mcse is the response's Monte Carlo error, enlarged where need be so that the rows can be taken as independent.
-- internal
with members as (
    select null::varchar as model, method from protocol_methods
    union all
    select method, unnest([reference, method]) from methods cross join protocol where not in_protocol
),

by_comparison as (
    select
        variant,
        network_id,
        model,
        hash(baseline_id, treatment_id) as unit,
        method,
        unnest(['log_or', 'log_or_turned', 'log_se']) as metric,
        unnest([log_or, log_or_turned, case when se > 0 then ln(se) end]) as response,
        -- Pairs share the errors of their K treatments, which can multiply the variance of a sum by K / 2.
        unnest([log_or_mcse, log_or_mcse, se_mcse / se]) * sqrt(n_treatments / 2) as mcse
    from variant_estimates
    join network_covariates using (network_id)
    join members using (method)
    where model is null or variant = 'main'
),

ranked as (
    select
        variant, network_id, treatment_id, method, rank, sucra,
        coalesce(sucra_mcse, 0) ** 2 as sucra_variance,
        -- Each close rival adds at most the variance of a coin's toss to a rank.
        n_close_rivals / 4 as rank_variance
    from variant_rankings
    join close_rivals using (network_id, method, treatment_id)
),

-- Signed differences in rank and SUCRA sum to zero in every network.
by_treatment as (
    select
        variant,
        network_id,
        hash(treatment_id) as unit,
        own.method,
        unnest(['abs_rank_difference', 'abs_sucra_difference']) as metric,
        unnest([abs(own.rank - other.rank), abs(own.sucra - other.sucra)]) as response,
        -- What one treatment gains another loses, which doubles the variance of a sum of absolute values.
        sqrt(2 * unnest([own.rank_variance + other.rank_variance, own.sucra_variance + other.sucra_variance])) as mcse
    from ranked as own
    join ranked as other using (variant, network_id, treatment_id)
    join protocol on other.method = reference
    where own.method <> other.method
),

heterogeneity as (
    select variant, network_id, method, ln(tau2) as log_tau2, coalesce(2 * mcse / nullif(median, 0), 0) as mcse
    from fits
    join variant_fits using (network_id, method)
    left join (from variance_parameters where parameter = 'tau' and treatment_id is null) using (network_id, method)
    where tau2 > 0 and is_whole
),

by_network as (
    select
        variant,
        network_id,
        hash(network_id) as unit,
        own.method,
        'log_tau2' as metric,
        own.log_tau2 - other.log_tau2 as response,
        sqrt(own.mcse ** 2 + other.mcse ** 2) as mcse
    from heterogeneity as own
    join heterogeneity as other using (variant, network_id)
    join protocol on other.method = reference
    where own.method <> other.method
)

select variant, network_id, metric, model, unit, method, response, mcse from by_comparison
union all
select variant, network_id, metric, method, unit, method, response, mcse from by_treatment
union all
select variant, network_id, metric, method, unit, method, response, mcse from by_network
