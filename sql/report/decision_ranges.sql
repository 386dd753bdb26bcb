-- One row per decision and kind of switch between methods: the least and most often that a pair of methods changes it.
-- internal
select
    decision,
    case when left(method, 3) = left(reference_method, 3) then left(method, 3) else 'across' end as switch,
    min(share) as lowest,
    max(share) as highest,
    sum(n_changed)::bigint as n_changed
from decision_changes
where factor = 'none'
group by decision, switch
