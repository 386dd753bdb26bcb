-- One row per measure of the compared networks: its median, quartiles and range.
-- internal
with measures as (
    select
        unnest([-4, -3, -2, -1]) as place,
        unnest(['Studies', 'Treatments', 'Direct comparisons', 'Participants']) as title,
        unnest([n_studies, n_treatments, n_direct_comparisons, n_participants])::double as value
    from network_covariates
    join compared_networks using (network_id)
    union all
    select place, title, value from network_factors join factors using (factor)
)

select
    place,
    title,
    place > 0 as is_factor,
    median(value) as median,
    quantile_cont(value, 0.25) as lower_quartile,
    quantile_cont(value, 0.75) as upper_quartile,
    min(value) as smallest,
    max(value) as largest
from measures
group by place, title
