-- One row if any fit was run at less than the default precision, else none.
-- internal
-- stored
select min(ess_target) as ess
from fits
where is_draft
having count(*) > 0
