-- One row per method and metric: every method against the reference, as in the main analysis, on the compared networks
-- in which it converged. The protocol's rows are those of sensitivity_analyses. What cannot be estimated is null.
-- key: method, metric
with converged as (
    select method, count(*) as n_fits, count(*) filter (is_whole and own.tau2 * other.tau2 = 0) as n_zero
    from variant_fits
    semi join compared_networks using (network_id)
    join fits as own using (network_id, method)
    join (select network_id, tau2 from fits join protocol on method = reference) as other using (network_id)
    where variant = 'main'
    group by method
)

select
    methods.method,
    methods.title,
    in_protocol,
    outcome as metric, -- A metric of multilevel_effects, or best_treatment: the share of networks whose best treatment differs.
    coalesce(n_fits, 0) as n_converged, -- Compared networks in which the method converged.
    n_networks,
    estimate,
    ci_low,
    ci_high,
    mcse,
    case when outcome in ('log_or', 'log_or_turned') then median_abs_difference end as median_abs_difference, -- For log odds ratios, the typical size of a difference, in which opposite ones do not cancel.
    case when outcome = 'log_tau2' then coalesce(n_zero, 0) end as n_zero_tau2 -- For log_tau2, networks left out because the method's τ² or the reference's is 0.
from methods
cross join outcomes
left join (from reference_results where scenario = 'main') using (outcome, method)
left join converged using (method)
left join typical_differences using (method)
where methods.place > 1 and (kind <> 'share' or outcome = 'best_treatment')
