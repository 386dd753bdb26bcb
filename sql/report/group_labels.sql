-- One row per group of compared networks: what a legend calls it.
-- internal
select
    factor,
    tertile,
    ['Lowest', 'Middle', 'Highest'][tertile] as third,
    printf('%s third: %.2f to %.2f (n = %d)', third, min(value), max(value), count(*)) as shade
from network_factors
group by factor, tertile
union all
select 'none', 0, 'All', 'All networks'
