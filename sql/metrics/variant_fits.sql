-- One row per variant of a network and converged fit. Methods outside the protocol are in the main variant alone.
-- internal
-- stored
select variant, network_id, method, in_protocol, is_whole
from (select distinct variant, network_id, is_whole from scenario_networks)
join fits using (network_id)
join methods using (method)
where status = 'converged' and (in_protocol or variant = 'main')
