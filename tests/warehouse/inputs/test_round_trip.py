"""Random reviews, written in every layout, read back arm for arm or are refused."""

import csv
import os
import random

import pandas as pd
import pytest
import rdata
import reviews

from nmaw.warehouse.inputs.readers.arms import by_study
from nmaw.warehouse.inputs.readers.formats import open_sheets
from nmaw.warehouse.inputs.readers.network import read_network
from nmaw.warehouse.inputs.readers.options import Options, Unclear, amended

N_REVIEWS = int(os.environ.get("NMAW_TEST_REVIEWS", "25"))


def saved(content, layout, rng, write):
    if isinstance(content, str | dict):
        return write("a.rm5" if isinstance(content, str) else "a.xlsx", content)
    kind = rng.choice(["csv", "csv", "xlsx", *(["parquet", "rds", "dta"] if layout in reviews.FLAT else [])])
    if kind == "xlsx":
        return write("a.xlsx", {"Sheet": content})
    path = write(f"a.{kind}", "")
    if kind == "csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=rng.choice(",;\t")).writerows(content)
        return path
    width = len(content[0])
    rows = [["" if cell is None else str(cell) for cell in row] + [""] * (width - len(row)) for row in content[1:]]
    frame = pd.DataFrame(rows, columns=content[0], dtype=object)
    if kind == "rds":
        rdata.write_rds(path, frame)
    elif kind == "dta" and all(title.isidentifier() for title in content[0]):
        frame.to_stata(path, version=118, write_index=False)
    else:
        frame.to_parquet(path := path.with_suffix(".parquet"))
    return path


def readings(sheets, settings):
    """The arms as the file is read; or, if the reader asks, under each outcome that it offers."""
    try:
        studies = by_study(read_network(sheets, Options.of(settings)).arms)
    except Unclear as question:
        offered = [amended(settings, choice.settings) for choice in question.choices if choice.outcome]
        return [arms for each in offered for arms in readings(sheets, each)]
    return [sorted((study, *arm.counts) for study, arms in studies.items() for arm in arms)]


@pytest.mark.parametrize("layout", reviews.LAYOUTS, ids=lambda layout: layout.__name__)
def test_each_outcome_reads_back_and_none_is_guessed(layout, write, arms_in):
    for seed in range(N_REVIEWS):
        rng = random.Random(f"{layout.__name__} {seed}")
        review = reviews.random_review(rng)
        content, choose = layout(review)
        path = saved(content, layout, rng, write)
        expected = [review.arms(outcome) for outcome in review.outcomes]
        assert [arms_in(path, **choose(outcome)) for outcome in review.outcomes] == expected, seed
        assert readings(open_sheets(path, path.name), []) == expected, seed
