-- One row per pair of methods.
-- internal
select
    later.method, -- The method compared.
    earlier.method as reference_method, -- The method compared against: of the two, the earlier in csm1, csm2, csm3, asm1, asm2.
    later.method || ' vs ' || earlier.method as pair,
    row_number() over (order by earlier.place, later.place) as place
from method_order as earlier
join method_order as later on earlier.place < later.place
