-- One row per network, method and treatment: results that need no direction.
-- key: network_id, method, treatment_id
with unnested as (
    select network_id, method, unnest(treatments) as summary
    from fit_records
)

select
    network_id,
    method,
    summary.treatment_id as treatment_id, -- The treatment's id.
    summary.sucra_if_beneficial as sucra_if_beneficial, -- SUCRA, or csm3's P-score, if more events are better.
    summary.sucra_mcse as sucra_mcse, -- Monte Carlo standard error of the SUCRA; 0 for csm3.
    summary.risk as risk, -- Population-averaged risk of the event (asm): posterior median.
    summary.risk_low as risk_low, -- Lower end of the risk's 95% interval.
    summary.risk_high as risk_high, -- Upper end of the risk's 95% interval.
    summary.sigma as sigma, -- The treatment's between-study SD on the probit scale (asm): posterior median.
    summary.is_single_arm as is_single_arm -- The treatment has one arm in the network (asm).
from unnested
