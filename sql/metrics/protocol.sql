-- One row: the method that the others are set against, and how many methods the study's comparison covers.
-- internal
select
    any_value(method) filter (is_reference) as reference,
    count(*) as n_methods,
    coalesce(['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'][n_methods], n_methods::varchar) as in_words
from protocol_methods
