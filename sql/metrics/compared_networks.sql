-- One row per network that the study's results cover: eligible, with all five fits converged.
-- key: network_id
select network_id
from scenario_networks
where scenario = 'main'
