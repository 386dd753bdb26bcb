-- One row per treatment whose results come from a prior, and why: what the top of its network's page says.
-- internal
with causes as (
    select network_id, treatment_id, cause from unbounded_treatments
    union all
    select distinct network_id, treatment_id, 'single_arm' from treatment_summaries where has_single_arm_variance
)

select network_id, cause, place, treatment
from causes
join treatment_labels using (network_id, treatment_id)
