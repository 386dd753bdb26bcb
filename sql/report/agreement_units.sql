-- One row per comparison, treatment or network that is a point of a Bland–Altman plot: its names, and a number that is
-- quicker than they are to group and sort by.
-- internal
-- stored
select
    units.network_id,
    hash(units.baseline_id, units.treatment_id) as unit_hash,
    row_number() over (order by units.network_id, units.baseline_id, units.treatment_id) as unit_number,
    cited as network,
    concat(compared.treatment, ' vs ' || baseline.treatment) as unit
from (select distinct network_id, baseline_id, treatment_id from paired_values) as units
join record_index using (network_id)
left join treatment_labels as compared on compared.network_id = units.network_id and compared.treatment_id = units.treatment_id
left join treatment_labels as baseline on baseline.network_id = units.network_id and baseline.treatment_id = units.baseline_id
