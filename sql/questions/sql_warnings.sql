-- One row per .sql file of the user's that could not be made into a view.
create table sql_warnings (
    file varchar primary key, -- The file.
    message varchar not null -- What is wrong with it.
)
