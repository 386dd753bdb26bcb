-- One row per headline result that differs between the last two runs. After a first run there are none.
-- key: name
with latest as (
    select max(run_number) as run_number from run_history
),

this_run as (
    select name, description, value
    from run_history
    join latest using (run_number)
    where run_number > 1
),

run_before as (
    select name, description, value
    from run_history
    join latest on run_history.run_number = latest.run_number - 1
)

select
    name,
    coalesce(this_run.description, run_before.description) as description,
    run_before.value as previous, -- The value in the run before.
    this_run.value as current -- The value now.
from this_run
full join run_before using (name)
-- The order in which threads add numbers moves their last digits.
where coalesce(abs(this_run.value - run_before.value) > 1e-7, this_run.value is distinct from run_before.value)
order by name
