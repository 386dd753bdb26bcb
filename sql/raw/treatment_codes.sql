-- One row per treatment in a file, in the order of coding. The fits orient their pairs by the same Python function.
-- internal
-- made with: raw_arms
create table treatment_codes (
    network_id varchar not null,
    treatment_id varchar not null,
    place integer not null, -- Order of coding in the network: numbers by value, then text.
    is_number boolean not null,
    primary key (network_id, treatment_id)
)
