-- One row per network, method and treatment: how many others have a SUCRA within Monte Carlo error of its own.
-- internal
-- stored
select network_id, method, treatment_id, count(*) filter (is_within_noise) as n_close_rivals
from sucra_gaps
group by network_id, method, treatment_id
