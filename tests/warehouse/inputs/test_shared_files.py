"""One stored file that serves several networks."""

import pytest

from nmaw.warehouse.inputs import adding

SHEET = "study,t,death,stroke,n\nAsh,A,1,5,10\nAsh,B,2,6,20\n"
EVENTS = "select network_id, sum(events) from networks left join arms using (network_id) group by all order by all"


@pytest.fixture
def add(write, bare_home):
    def add(outcome, content=SHEET, replace=False):
        settings = [("events_column", outcome)]
        return adding.add_network(bare_home, write("review.csv", content), outcome, settings, replace)

    return add


def files(home):
    return sorted(path.name for path in home.networks.glob("*.csv") if path.stem != "labels")


def test_one_correction_reaches_every_outcome(add, bare_home, load):
    add("death")
    assert "which also serves death" in "\n".join(add("stroke"))
    [name] = files(bare_home)
    (bare_home.networks / name).write_text(SHEET + "Elm,A,10,10,30\nElm,B,0,0,30")
    assert load()(EVENTS) == [("death", 13), ("stroke", 21)]


@pytest.mark.parametrize(("first", "second", "events"), [("death", "stroke", 11), ("stroke", "death", 3)])
def test_the_file_stays_until_its_last_network_is_removed(first, second, events, add, bare_home, load):
    add("death")
    add("stroke")
    adding.remove_network(bare_home, first)
    assert load()(EVENTS) == [(second, events)]
    adding.remove_network(bare_home, second)
    assert files(bare_home) == [] and (bare_home.networks / "removed" / "1-death.csv").read_text() == SHEET


@pytest.mark.parametrize(("replaced", "events"), [("death", (1, 11)), ("stroke", (3, 2))])
def test_replacing_one_network_leaves_the_other(replaced, events, add, load):
    add("death")
    add("stroke")
    assert "stays, since it serves" in "\n".join(add(replaced, SHEET.replace("1,5", "0,0").replace("2,6", "1,2"), True))
    assert load()(EVENTS) == list(zip(("death", "stroke"), events, strict=True))


def test_a_source_folder_s_labels_can_share_a_file(write, load):
    write("source/review.csv", SHEET)
    lines = [f"{outcome},file,review.csv\n{outcome},events_column,{outcome}" for outcome in ("death", "stroke")]
    write("source/labels.csv", "\n".join(["network_id,field,value", *lines, "lost,file,../labels.csv"]))
    query = load()
    assert query(EVENTS) == [("death", 3), ("lost", None), ("stroke", 11)]
    assert 'labels.csv, row 6: there is no file "../labels.csv"' in str(query("from input_warnings"))
