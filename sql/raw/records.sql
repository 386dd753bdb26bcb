-- One row per network that the source lists or that a file holds, before any label is changed.
-- internal
-- made with: raw_arms
create table records (
    network_id varchar primary key, -- The catalogue's Ref ID, or the file's name without its extension.
    position integer not null, -- Order of precedence among duplicates: the source's by id, then added networks.
    origin varchar not null, -- 'source', or 'added' for a file in the home's networks folder.
    file varchar, -- Name of the file that holds the arms; null if there is none.
    layout varchar, -- The layout and columns that the reader took; null if it read no arms.
    is_catalogued boolean not null, -- Whether the source's catalogue lists the network.
    is_binary boolean not null, -- False if the catalogue gives another type of outcome.
    first_author varchar,
    year integer,
    journal varchar,
    title varchar,
    outcome varchar,
    outcome_description varchar, -- The catalogue's longer account of the outcome.
    direction varchar,
    objectivity varchar,
    comparison_type varchar
)
