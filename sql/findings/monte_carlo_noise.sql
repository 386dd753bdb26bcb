-- One row per quantity and pair of methods: how much of their disagreement Monte Carlo error could explain.
-- What is prior-driven is left out.
-- stored
-- key: quantity, method, reference_method
with disagreements as (
    select metric as quantity, method, reference_method, difference, mcse, abs(difference) < 2 * mcse as is_within_noise
    from paired_values
    where mcse is not null and not prior_driven
    union all
    select 'rank_swap', method, reference_method, null, null, is_within_noise from rank_swaps where not prior_driven
    union all
    select 'best_swap', method, reference_method, null, null, is_within_noise from rank_swaps where is_of_best and not prior_driven
)

select
    quantity, -- A difference in log_or, log_se or sucra; a rank_swap of two treatments; or a best_swap, of each method's best.
    method, -- The method compared.
    reference_method, -- The method compared against.
    count(*) as n_units, -- Differences or swaps.
    count(*) filter (is_within_noise) as n_within_noise, -- Those smaller than twice their Monte Carlo error.
    n_within_noise / n_units as share_within_noise, -- Their share; about 0.95 for differences between methods that truly agree.
    median(abs(difference)) as median_abs_difference, -- The typical size of a difference; null for swaps.
    median(mcse) as median_mcse -- The typical Monte Carlo standard error of a difference; null for swaps.
from disagreements
group by quantity, method, reference_method
