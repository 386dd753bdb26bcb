-- One row per column of a published table or view, with what it means.
-- key: relation, position
select
    table_name as relation, -- The table or view.
    column_index as position, -- The column's place in it, from 1.
    column_name as name, -- The column.
    lower(data_type) as type, -- Its type.
    comment as description -- What it holds.
from duckdb_columns()
where database_name = current_database() and schema_name = 'main' and not internal
order by relation, position
