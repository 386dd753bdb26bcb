-- One row per published run and headline result.
create table run_history (
    run_number integer not null, -- The home's published runs, counted from 1.
    finished_at timestamp not null, -- When the run finished its results, in UTC.
    is_draft boolean not null, -- Whether any of the run's fits was below the default precision.
    name varchar not null, -- The result's name in headline_results.
    description varchar not null, -- What the result is.
    value double, -- Its value in that run; null where it could not be estimated.
    primary key (run_number, name)
)
