-- One row per line of a labels file: the shipped corrections, the source folder's labels and the user's.
create table labels (
    position integer primary key, -- Order of reading. Of two labels for one field, the later applies.
    network_id varchar not null, -- The network that is labelled.
    field varchar not null, -- What is set, such as direction, excluded or treatment.
    treatment_id varchar, -- The treatment that is named, where the field is treatment.
    value varchar not null, -- The value that is set.
    evidence varchar, -- Why.
    set_by varchar not null, -- 'correction' (shipped, model-labelled), 'source' or 'user'.
    file varchar not null, -- Name of the labels file.
    file_row integer not null -- Line of that file.
)
