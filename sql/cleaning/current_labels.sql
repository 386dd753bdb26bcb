-- One row per label in force: the user's override the source's, which override the shipped corrections.
-- internal
-- key: position
select position, network_id, field, treatment_id, value, evidence, set_by, file, file_row
from labels
qualify position = max(position) over (partition by network_id, field, treatment_id)
