-- One row per scenario, metric, unit and method: what the multilevel models are fitted to.
-- mcse is the response's Monte Carlo error, enlarged where need be so that the rows can be taken as independent.
-- internal
with by_comparison as (
    select
        scenario,
        network_id,
        hash(baseline_id, treatment_id) as unit,
        method,
        unnest(['log_or', 'log_or_turned', 'log_se']) as metric,
        unnest([log_or, log_or_turned, ln(se)]) as response,
        -- Pairs share the errors of their K treatments, which can multiply the variance of a sum by K / 2.
        unnest([log_or_mcse, log_or_mcse, se_mcse / se]) * sqrt(n_treatments / 2) as mcse
    from scenario_estimates
    join network_covariates using (network_id)
),

ranked as (
    -- Each close rival adds at most the variance of a coin's toss to a rank.
    select scenario, network_id, treatment_id, method, rank, sucra, sucra_mcse, n_close_rivals / 4 as rank_variance
    from scenario_rankings
    join close_rivals using (network_id, method, treatment_id)
),

-- Signed differences in rank and SUCRA sum to zero in every network.
by_treatment as (
    select
        scenario,
        network_id,
        hash(treatment_id) as unit,
        own.method,
        unnest(['abs_rank_difference', 'abs_sucra_difference']) as metric,
        unnest([abs(own.rank - csm1.rank), abs(own.sucra - csm1.sucra)]) as response,
        -- What one treatment gains another loses, which doubles the variance of a sum of absolute values.
        sqrt(2 * unnest([own.rank_variance + csm1.rank_variance, own.sucra_mcse ** 2 + csm1.sucra_mcse ** 2])) as mcse
    from ranked as own
    join ranked as csm1 using (scenario, network_id, treatment_id)
    where csm1.method = 'csm1' and own.method <> 'csm1'
),

heterogeneity as (
    select network_id, method, ln(tau2) as log_tau2, coalesce(2 * mcse / median, 0) as mcse
    from fits
    left join (from variance_parameters where parameter = 'tau') using (network_id, method)
    where tau2 > 0
),

by_network as (
    select
        scenario,
        network_id,
        hash(network_id) as unit,
        own.method,
        'log_tau2' as metric,
        own.log_tau2 - csm1.log_tau2 as response,
        sqrt(own.mcse ** 2 + csm1.mcse ** 2) as mcse
    from heterogeneity as own
    join heterogeneity as csm1 using (network_id)
    join scenario_networks using (network_id)
    where is_whole and csm1.method = 'csm1' and own.method <> 'csm1'
)

select scenario, network_id, unit, method, metric, response, mcse from by_comparison
union all
select scenario, network_id, unit, method, metric, response, mcse from by_treatment
union all
select scenario, network_id, unit, method, metric, response, mcse from by_network
