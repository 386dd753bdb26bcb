-- One row per arm as its file gives it, before any cleaning. Arms that `where` leaves out are absent, and so,
-- outside a catalogue, are those that do not report the outcome.
create table raw_arms (
    network_id varchar not null, -- The network that the file holds.
    position integer not null, -- Order of the arm in its file, from 1.
    file varchar not null, -- Name of the file.
    sheet varchar, -- Name of the sheet, in a workbook that has several.
    file_row integer not null, -- Row of the sheet, line of a text file, or observation of a Stata or Parquet file.
    study_id varchar, -- The study; null where the cell is blank.
    study_name varchar, -- The study's label, where the file has one beside the id.
    treatment_id varchar, -- The treatment; null where the cell is blank.
    events_text varchar, -- The events cell as typed.
    participants_text varchar, -- The participants cell as typed.
    events double, -- Participants with the event; null where the cell is blank or not a number.
    participants double, -- Participants in the arm; null where the cell is blank or not a number.
    primary key (network_id, position)
)
