-- One row per compared network and pair of the protocol's methods that both have a τ²: how it differs.
-- The main analysis leaves out the rows that are prior_driven.
-- key: network_id, method, reference_method
select
    own.network_id,
    method_pairs.method,
    method_pairs.reference_method,
    own.tau2, -- The method's τ².
    other.tau2 as reference_tau2, -- The reference method's τ².
    own.tau2 / nullif(other.tau2, 0) as tau2_ratio, -- tau2 over reference_tau2; null if that is 0.
    own.tau2 = 0 or other.tau2 = 0 as is_zero, -- One of the two is exactly 0, so the ratio has no logarithm.
    own.network_id in (select network_id from unbounded_treatments) as prior_driven -- The network has a prior-driven comparison.
from fits as own
join fits as other using (network_id)
join compared_networks using (network_id)
join method_pairs on method_pairs.method = own.method and method_pairs.reference_method = other.method
where own.tau2 is not null and other.tau2 is not null
