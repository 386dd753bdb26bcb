-- One row per network whose treatments are all linked by studies. Each is fitted, eligible or not.
-- key: network_id
select network_id -- The network.
from components
group by network_id
having count(distinct component) = 1
