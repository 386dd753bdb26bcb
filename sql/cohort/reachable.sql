-- Every origin and target that a chain of links joins. `links` names a relation of network_id, origin and target.
-- internal
create macro reachable(links) as table
with recursive chains as (
    select network_id, origin, target from query_table(links)
    union
    select chains.network_id, chains.origin, step.target
    from chains
    inner join query_table(links) as step on chains.network_id = step.network_id and chains.target = step.origin
)

select network_id, origin, target from chains
