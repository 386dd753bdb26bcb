-- One row per file in the home's methods folder that does not give a method.
-- made with: methods
create table method_warnings (
    file varchar primary key, -- The file.
    message varchar not null -- What is wrong with it.
)
