-- One row per treatment code that its file gives a name.
-- internal
create table legends (
    network_id varchar not null,
    treatment_id varchar not null,
    name varchar not null,
    primary key (network_id, treatment_id)
)
