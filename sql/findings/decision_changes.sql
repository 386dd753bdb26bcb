-- One row per decision, pair of the protocol's methods and group of compared networks: how often the choice of method changes it.
-- Prior-driven comparisons are left out, and their networks are left out of the decisions on ranks.
-- key: decision, method, reference_method, factor, tertile
select decision, method, reference_method, factor, tertile, n_networks, n_units, n_changed, share, ci_low, ci_high
from decision_shares
semi join protocol_methods using (method)
where scenario = 'main'
