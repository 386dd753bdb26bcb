-- One row per decision and kind of switch between methods: the least and most often that a pair of methods changes it.
-- internal
select
    decision,
    case when own.family = other.family then own.family else 'across' end as switch,
    min(share) as lowest,
    max(share) as highest,
    sum(n_changed)::bigint as n_changed
from decision_changes
join protocol_methods as own using (method)
join protocol_methods as other on other.method = reference_method
where factor = 'none'
group by decision, switch
