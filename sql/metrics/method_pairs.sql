-- One row per pair of the protocol's methods.
-- internal
select
    later.method, -- The method compared.
    earlier.method as reference_method, -- The method compared against: of the two, the one with the earlier place in methods.
    later.method || ' vs ' || earlier.method as pair,
    row_number() over (order by earlier.place, later.place) as place
from protocol_methods as earlier
join protocol_methods as later on earlier.place < later.place
