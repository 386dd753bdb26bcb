-- Every treatment against every other, for one network and method, the best ranked first.
create macro league_table(network, method_name) as table
select
    named.treatment,
    named.comparator,
    named.odds_ratio,
    named.ci_low,
    named.ci_high,
    odds_ratio_text(named.odds_ratio, named.ci_low, named.ci_high) as estimate,
    named.prior_driven,
    named.status,
    named.is_draft,
    named.has_single_arm_variance
from named_estimates as named
left join rankings as treated using (network_id, method, treatment_id)
left join rankings as compared
    on compared.network_id = named.network_id
    and compared.method = named.method
    and compared.treatment_id = named.comparator_id
where
    case
        when network::varchar not in (select network_id from networks)
            then error('There is no network ' || network || '. The view networks lists the ids.')
        when lower(method_name) not in (select method from methods)
            then error('The methods are ' || (select string_agg(method, ', ' order by place) from methods) || '.')
        else named.network_id = network::varchar and named.method = lower(method_name)
    end
order by treated.rank, named.treatment, compared.rank, named.comparator
