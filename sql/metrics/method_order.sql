-- One row per method, in the order of the study's tables and figures.
-- internal
select
    method, -- csm1, csm2, csm3, asm1 or asm2.
    place
from unnest(['csm1', 'csm2', 'csm3', 'asm1', 'asm2']) with ordinality as listed (method, place)
