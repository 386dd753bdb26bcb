"""Files in the home's methods folder, through the commands."""

import pytest
from homes import DRAFT, latest, query, stored_fits

import nmaw

HALF_NORMAL = """import nmaw

method = nmaw.ContrastModel("<b>Half-normal</b> τ", tau=nmaw.Prior("HalfNormal", sigma=0.5))
"""
FAULTY = {
    "syntax": "method = (",
    "exits": "import os\nos._exit(0)",
    "csm1": HALF_NORMAL,
}


def test_a_file_becomes_a_method_and_a_faulty_one_stops_nothing(home, cli, tmp_path):
    runs, study = tmp_path / "runs", "select name, round(value, 6) from headline_results order by name"
    source = f"open({str(runs)!r}, 'a').write('.')\n{HALF_NORMAL}"
    before = query(home, study)
    (home.methods / "Half normal.py").write_text(source)
    for name, text in FAULTY.items():
        (home.methods / f"{name}.py").write_text(text)

    run = cli(home, "run", *DRAFT)
    assert run.status == 0 and all(f"methods/{name}.py" in run.out for name in FAULTY)
    assert query(home, "select in_protocol, file from methods where method = 'half_normal'") == [
        (False, "methods/Half normal.py")
    ]
    assert query(home, "select status, count(*) from fits where method = 'half_normal' group by all") == [
        ("converged", 8)
    ]
    assert latest(home, "half_normal")["fitted_in_this_run"] == 8
    assert query(home, "select count(*) > 0 from other_methods where method = 'half_normal'") == [(True,)]
    assert "&lt;b&gt;Half-normal" in (home.report / "index.html").read_text()
    assert query(home, study) == before

    runs.unlink()
    for command in (["status"], ["sql", "from methods"], ["export", "--out", tmp_path / "out"]):
        assert cli(home, *command).status == 0
    with pytest.warns(UserWarning, match="DRAFT"):
        nmaw.connect(home.path).close()
    assert not runs.exists()

    fits = stored_fits(home)
    (home.methods / "Half normal.py").write_text(f"# A comment.\n{source}")
    for name in FAULTY:
        (home.methods / f"{name}.py").unlink()
    assert "Warning" not in cli(home, "run", *DRAFT).out
    assert stored_fits(home) == fits

    (home.methods / "Half normal.py").unlink()
    assert cli(home, "run", *DRAFT).status == 0
    assert query(home, "from fits where method = 'half_normal'") == []
