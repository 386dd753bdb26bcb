-- One row per treatment code that its file gives a name.
-- internal
-- made with: raw_arms
create table legends (
    network_id varchar not null,
    treatment_id varchar not null,
    name varchar not null,
    primary key (network_id, treatment_id)
)
