-- One row per method of the protocol whose τ² is exactly 0 in some network of the main analysis, and in how many.
-- internal
select place, method, count(*) as n_networks
from fits
join protocol_methods using (method)
semi join (from scenario_networks where scenario = 'main' and is_whole) using (network_id)
where tau2 = 0
group by place, method
