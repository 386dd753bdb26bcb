-- One row per factor: what a figure shaded by it says of its tertiles.
-- internal
-- stored
with tertiles as (
    select factor, tertile, printf('%.2f to %.2f (n = %d)', min(value), max(value), count(*)) as span
    from network_factors
    group by factor, tertile
)

select place, factor, concat(title, ', in thirds of the networks: ', string_agg(span, '; ' order by tertile)) as caption
from factors
left join tertiles using (factor)
group by place, factor, title
