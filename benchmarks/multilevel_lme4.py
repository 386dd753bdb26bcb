"""A warehouse's multilevel models beside lme4's: the largest differences, and the ratio of CPU times.

Needs Rscript with lme4 on PATH. Exits with 1 if they disagree.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from nmaw.warehouse.study.multilevel import fit_multilevel

TOLERANCE = 1e-3
RESPONSES = """
select * exclude (model)
from multilevel_responses
semi join protocol_methods using (method)
semi join compared_networks using (network_id)
join network_covariates using (network_id)
where variant = 'main' and coalesce(model = method, true)
"""
COMPARISON = """
with ours as (
    select metric, factor, coalesce(models.method, 'all') as model, estimate, se, case
        when term = 'intercept' or (term = 'method' and model <> 'all') then '(Intercept)'
        when term = 'factor' or model <> 'all' then 'x'
        when term = 'method' then 'method' || effects.method else 'method' || effects.method || ':x' end as name
    from multilevel_effects as effects
    join multilevel_models as models using (metric, factor)
    where coalesce(models.method = effects.method, true)
    union all
    select metric, factor, coalesce(method, 'all'), unnest([network_variance, unit_variance, residual_variance]), null,
        unnest(['network_id', 'network_id:unit', 'Residual'])
    from multilevel_models
)
select
    count(*) as values_compared,
    count(*) filter (ours.estimate is null or lme4.estimate is null) as unmatched,
    max(abs(ours.estimate - lme4.estimate) / lme4.se) as estimates_in_standard_errors,
    max(abs(ours.se / lme4.se - 1)) as standard_errors_relative,
    max(abs(ours.estimate / lme4.estimate - 1)) filter (lme4.se is null) as variances_relative
from (from ours where estimate is not null) as ours
full join read_csv(?) as lme4 using (metric, factor, model, name)
"""


def main(warehouse: Path) -> bool:
    db = duckdb.connect(warehouse, read_only=True)
    db.execute("set search_path = 'main,internal'")
    start = time.process_time()
    fit_multilevel(db)
    our_seconds = time.process_time() - start
    factors = [factor for (factor,) in db.sql("select factor from factors").fetchall()]
    with tempfile.TemporaryDirectory() as folder:
        responses, results = f"{folder}/responses.csv", f"{folder}/results.csv"
        rows = db.sql(RESPONSES)
        rows.df().to_csv(responses, index=False)
        subprocess.run(
            ["Rscript", Path(__file__).parent / "r" / "multilevel.R", responses, results, *factors], check=True
        )
        differences = db.execute(COMPARISON, [results]).df().iloc[0]
    print(differences.to_string(float_format="{:.3g}".format))
    ratio = os.times().children_user / our_seconds
    print(f"lme4's CPU time over ours, which also covers equal weights and sensitivity: {ratio:.1f}")
    return bool((differences.drop("values_compared") < TOLERANCE).all())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    sys.exit(not main(parser.parse_args().warehouse))
