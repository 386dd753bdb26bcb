-- One row per network, method and ordered pair of treatments: how far the first is ahead of its rival.
-- internal
select
    own.network_id,
    own.method,
    own.treatment_id,
    rival.treatment_id as rival_id, -- The other treatment.
    own.rank,
    rival.rank as rival_rank,
    own.sucra - rival.sucra as gap,
    -- Two SUCRAs share their draws. The sum of their errors bounds the gap's error, whatever their correlation.
    abs(gap) < 2 * (own.sucra_mcse + rival.sucra_mcse) as is_within_noise,
    own.prior_driven,
    own.has_single_arm_variance or rival.has_single_arm_variance as has_single_arm_variance
from rankings as own
join rankings as rival using (network_id, method)
where own.treatment_id <> rival.treatment_id
