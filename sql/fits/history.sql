-- One row per Bayesian fit, quantity and chain: thinned draws of the quantities that mixed worst.
-- key: network_id, method, parameter, baseline_id, treatment_id, chain
with unnested as (
    select network_id, method, unnest(history) as trace
    from fit_records
)

select
    network_id,
    method,
    trace.parameter as parameter, -- log_or, or a parameter of variance_parameters.
    trace.baseline_id as baseline_id, -- The baseline of a log_or; else null.
    trace.treatment_id as treatment_id, -- The treatment of a log_or or of a treatment's own sigma; else null.
    trace.chain as chain, -- The chain's number, from 1.
    trace.thinning as thinning, -- Draws between one value kept and the next.
    trace.draws as draws -- The values kept, in order.
from unnested
