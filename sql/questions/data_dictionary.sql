-- One row per column of a published table or view, with what it means.
-- key: relation, position
with warehouse as (
    -- The file may be attached under any name, so it is known by one of its tables.
    select database_name
    from duckdb_tables()
    where schema_name = 'internal' and table_name = 'fit_records'
    order by database_name <> current_database(), database_name
    limit 1
)

select
    table_name as relation, -- The table or view.
    column_index as position, -- The column's place in it, from 1.
    column_name as name, -- The column.
    lower(data_type) as type, -- Its type.
    comment as description -- What it holds.
from duckdb_columns()
where database_name in (select database_name from warehouse) and schema_name = 'main' and not internal
order by relation, position
