-- One row per method that the study's comparison covers.
-- internal
select method, place, family, place = 1 as is_reference
from methods
where in_protocol
