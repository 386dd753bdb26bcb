-- One row per fault or repair found while reading a file.
-- internal
-- made with: raw_arms
create table reading_notes (
    network_id varchar not null,
    position integer not null,
    kind varchar not null,
    file varchar,
    file_row integer,
    detail varchar not null,
    primary key (network_id, position)
)
