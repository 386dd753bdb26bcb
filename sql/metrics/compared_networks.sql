-- One row per network that the study's results cover: eligible, with a converged fit by each of the protocol's methods.
-- stored
-- key: network_id
select network_id
from converged_networks
join eligibility using (network_id)
where eligible
