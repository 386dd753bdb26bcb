-- One row per scenario, metric, unit and method: what the multilevel models are fitted to.
-- internal
with by_comparison as (
    select
        scenario,
        network_id,
        hash(baseline_id, treatment_id) as unit,
        method,
        unnest(['log_or', 'log_or_turned', 'log_se']) as metric,
        unnest([log_or, log_or_turned, ln(se)]) as response
    from scenario_estimates
),

-- Signed differences in rank and SUCRA sum to zero in every network.
by_treatment as (
    select
        scenario,
        network_id,
        hash(treatment_id) as unit,
        own.method,
        unnest(['abs_rank_difference', 'abs_sucra_difference']) as metric,
        unnest([abs(own.rank - csm1.rank), abs(own.sucra - csm1.sucra)]) as response
    from scenario_rankings as own
    join scenario_rankings as csm1 using (scenario, network_id, treatment_id)
    where csm1.method = 'csm1' and own.method <> 'csm1'
),

by_network as (
    select scenario, network_id, hash(network_id) as unit, method, 'log_tau2' as metric, ln(tau2) as response
    from fits
    join scenario_networks using (network_id)
    where is_whole and method like 'csm%' and tau2 > 0
)

select scenario, network_id, unit, method, metric, response from by_comparison
union all
select scenario, network_id, unit, method, metric, response from by_treatment
union all
select scenario, network_id, unit, method, metric, response from by_network
