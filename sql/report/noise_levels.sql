-- One row per quantity and pair of methods, with the names that charts and tables print.
-- internal
select
    quantities.place as quantity_place,
    method_pairs.place as pair_place,
    quantity,
    title,
    pair,
    n_units,
    n_within_noise,
    share_within_noise,
    median_abs_difference,
    median_mcse
from monte_carlo_noise
join method_pairs using (method, reference_method)
join (
    values
    (1, 'log_or', 'Log odds ratio'),
    (2, 'log_se', 'Log standard error'),
    (3, 'sucra', 'SUCRA'),
    (4, 'rank_swap', 'Rank swaps'),
    (5, 'best_swap', 'Swaps of the best')
) as quantities (place, quantity, title) using (quantity)
