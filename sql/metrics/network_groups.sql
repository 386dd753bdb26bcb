-- One row per compared network and way of grouping it: in a tertile of each factor, and with all the others.
-- internal
-- stored
select
    network_id,
    factor, -- The factor that groups the networks, or none for all of them.
    tertile -- The factor's tertile over networks, from 1 (lowest) to 3; 0 where the factor is none.
from (
    select network_id, factor, tertile from network_factors
    union all
    select network_id, 'none', 0 from compared_networks
)
