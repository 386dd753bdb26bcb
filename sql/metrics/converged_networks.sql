-- One row per network in which all the protocol's fits converged. No other is compared.
-- internal
select network_id
from fits
semi join protocol_methods using (method)
where status = 'converged'
group by network_id
having count(*) = (select n_methods from protocol)
