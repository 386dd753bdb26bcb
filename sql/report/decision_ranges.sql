-- One row per decision and kind of switch between methods: the least and most often that a pair of methods changes it.
-- internal
select
    decision,
    if(left(method, 3) = left(reference_method, 3), left(method, 3), 'across') as switch,
    min(share) as lowest,
    max(share) as highest
from decision_changes
where factor = 'none'
group by decision, switch
