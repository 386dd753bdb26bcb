-- One row per compared network and pair of contrast-synthesis methods: how τ² differs.
-- The main analysis leaves out the rows that are prior_driven.
-- key: network_id, method, reference_method
select
    own.network_id,
    method_pairs.method,
    method_pairs.reference_method,
    own.tau2, -- The method's τ².
    other.tau2 as reference_tau2, -- The reference method's τ².
    own.tau2 / other.tau2 as tau2_ratio, -- tau2 over reference_tau2.
    own.tau2 = 0 as is_zero, -- csm3 estimated τ² as exactly 0, so the ratio is 0 and has no logarithm.
    own.network_id in (select network_id from unbounded_treatments) as prior_driven -- The network has a prior-driven comparison.
from fits as own
join fits as other using (network_id)
join compared_networks using (network_id)
join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
where own.method like 'csm%'
