"""Every asset: what it is, what it reads, and the step that makes it."""

from dataclasses import dataclass
from graphlib import TopologicalSorter

from nmaw.assets.charts.catalog import CHARTS
from nmaw.assets.report import site
from nmaw.models.jobs import model_version
from nmaw.models.methods import METHODS
from nmaw.warehouse.catalog.relations import Relation, catalogue
from nmaw.warehouse.catalog.user_views import UserViews
from nmaw.warehouse.files import digest, digest_files
from nmaw.warehouse.fits import planning
from nmaw.warehouse.home import history
from nmaw.warehouse.home.freshness import PACKAGE_DIR
from nmaw.warehouse.home.ledger import Recipe
from nmaw.warehouse.study import multilevel

VIEWS = "build_views"


@dataclass(frozen=True)
class Node:
    step: str
    group: str
    description: str
    reads: tuple[str, ...]
    code: str
    kind: str
    sql: str | None = None


def _code(*patterns: str) -> str:
    return digest_files(path for pattern in patterns for path in PACKAGE_DIR.glob(pattern) if path.is_file())


def _sql_node(relation: Relation, step: str, reads: list[str], group: str) -> Node:
    return Node(step, group, relation.description, tuple(reads), relation.text, "sql", relation.text)


def _table_node(name: str, step: str, reads: tuple[str, ...] = (), code: str = "") -> Node:
    table = catalogue()[name]
    return Node(step, table.layer, table.description, tuple(reads), table.text + code, "python", table.text)


def study_nodes() -> dict[str, Node]:
    """All but the user's own views and the publishing."""
    relations = catalogue()
    readers = _code(
        *("warehouse/inputs/**/*.py", "models/network.py"),
    )
    drawing = _code("assets/charts/*")
    test = _code("models/analysis/inconsistency.py", "models/outcomes/binary.py", "models/network.py")
    regression = _code("models/study/*.py", "warehouse/study/multilevel.py")
    return {
        **{
            name: _table_node(name, "load", code=readers)
            if r.kind == "table"
            else _sql_node(r, VIEWS, r.reads(relations), r.layer)
            for name, r in relations.items()
            if r.kind != "table" or r.layer == "raw"
        },
        "run_settings": _table_node("run_settings", "settings"),
        "methods": _table_node("methods", "settings"),
        "inconsistency_tests": _table_node("inconsistency_tests", "test_inconsistency", planning.TEST_READS, test),
        **{
            method: Node("fit", "fits", f"{METHODS[method].title}.", planning.FIT_READS, model_version(method), "python")
            for method in METHODS
        },
        "fit_records": _table_node("fit_records", "fit", tuple(METHODS)),
        **{name: _table_node(name, "fit_multilevel", multilevel.READS, regression) for name in multilevel.TABLES},
        "run_history": _table_node("run_history", "record_run", history.READS),
        **{
            name: Node("draw", "charts", chart.title, tuple(chart.reads), drawing, "python")
            for name, chart in CHARTS.items()
        },
        "report": Node(
            "write_report",
            "publishing",
            "The study's page and one for each network. `warehouse` publishes them.",
            (*site.READS, *CHARTS),
            drawing + _code("assets/report/*", "assets/report/static/*", "assets/report/**/*.html"),
            "python",
        ),
    }


def taken_names() -> set[str]:
    return {*catalogue(), *METHODS, *CHARTS, "report", "warehouse"}


def all_nodes(views: UserViews) -> dict[str, Node]:
    """Each after those that it reads."""
    known = catalogue() | views.relations
    nodes = study_nodes()
    nodes |= {
        name: _sql_node(r, "build_your_views", r.reads(known), "your_views") for name, r in views.relations.items()
    }
    # A user's file may read anything, even one added since these definitions were loaded, so their step comes last.
    nodes["sql_warnings"] = _table_node("sql_warnings", "build_your_views", (*views.relations, *_unread(nodes, views)))
    description = "Checks the results, then replaces the home's warehouse.duckdb and report/ with them."
    nodes["warehouse"] = Node("publish", "publishing", description, ("report", "sql_warnings"), "", "duckdb")
    order = TopologicalSorter({name: node.reads for name, node in nodes.items()}).static_order()
    return {name: nodes[name] for name in order}


def _unread(nodes: dict[str, Node], views: UserViews) -> list[str]:
    """The product's relations that none of its other relations reads."""
    read = {name for reader, node in nodes.items() if reader in catalogue() for name in node.reads}
    return [name for name in catalogue() if name in nodes and name not in read]


def recipes(nodes: dict[str, Node]) -> dict[str, Recipe]:
    """An edit changes the version of all that lies downstream, so that Dagster marks those assets too."""
    found: dict[str, Recipe] = {}
    for name, node in nodes.items():
        found[name] = Recipe(digest(node.code, [found[read].version for read in node.reads]), node.reads)
    return found


def steps(nodes: dict[str, Node]) -> dict[tuple[str, int], list[str]]:
    """The assets of each step. Views share one step for each stretch between Python assets, as steps cost time."""
    stretch: dict[str, int] = {}
    grouped: dict[tuple[str, int], list[str]] = {}
    for name, node in nodes.items():
        is_view = node.step == VIEWS
        stretch[name] = max((stretch[read] for read in node.reads), default=0) + (not is_view)
        grouped.setdefault((node.step, stretch[name] if is_view else 0), []).append(name)
    return grouped
