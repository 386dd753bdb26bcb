-- One row per network whose five fits all converged. No other is compared.
-- internal
select network_id
from fits
where status = 'converged'
group by network_id
having count(*) = 5
