-- One row per step from the records to the compared networks: how many it removes and how many are left.
-- internal
-- stored
with removals as (
    select step, description, count(*) as n_removed
    from eligibility
    join eligibility_reasons using (reason)
    where not eligible
    group by step, description
    union all
    select 0, 'Records', 0
    union all
    select step, description, 0 from eligibility_reasons where reason = 'eligible'
    union all
    select 98, 'A fit failed or did not converge', count(*)
    from eligibility
    anti join compared_networks using (network_id)
    where eligible
    having count(*) > 0
    union all
    select 99, 'Compared', 0
)

select
    row_number() over (order by step) as place,
    description,
    n_removed,
    ((select count(*) from eligibility) - sum(n_removed) over (order by step))::bigint as n_left
from removals
