"""The protocol's Figures 2 to 4, and τ²: grids with one panel for each pair of methods."""

import json
import textwrap
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import altair as alt

from nmaw.assets.charts.methods import Methods
from nmaw.assets.charts.style import (
    GREY,
    INK,
    Drawing,
    by_shade,
    from_view,
    method_colours,
    third,
)

WIDTH, HEIGHT = 172, 150
LAST_RANK = 20
# Green where the methods agree; blues where the method ranks a treatment better, warm colours where worse.
RANK_SHIFTS = {
    "3+ better": "#1B2A6B",
    "2 better": "#4F7FC4",
    "1 better": "#C3DCF3",
    "Same rank": "#1B9470",
    "1 worse": "#FBE3A4",
    "2 worse": "#EE9A3A",
    "3+ worse": "#7A2305",
}

METHOD, REFERENCE = "<method>", "<reference>"


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    digits: int = 2
    log_ticks: tuple[float, ...] = ()
    units: str = "comparisons"

    def shown(self, value: str) -> str:
        """A Vega expression for a stored value on the scale of the axes."""
        return f"exp({value})" if self.log_ticks else f"({value})"


LOG_OR = Metric("log_or", "log OR")
LOG_SE = Metric("log_se", "SE", log_ticks=(0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10, 30))
SUCRA = Metric("sucra", "SUCRA", digits=3, units="treatments")
LOG_TAU2 = Metric("log_tau2", "τ²", log_ticks=tuple(10.0**power for power in range(-8, 9)), units="networks")


def estimate_grid(methods: Methods, shaded: bool = False) -> Drawing:
    return _grid(methods, _bland_altman(LOG_OR, shaded), _bland_altman(LOG_SE, shaded))


def ranking_grid(methods: Methods, shaded: bool = False) -> Drawing:
    return _grid(methods, _rank_bubbles(shaded), _bland_altman(SUCRA, shaded))


def rank_share_grid(methods: Methods, shaded: bool = False) -> Drawing:
    return _grid(methods, _rank_shares(LAST_RANK, shaded), _rank_shares(3, shaded))


def tau2_row(methods: Methods, shaded: bool = False) -> Drawing:
    panel = _bland_altman(LOG_TAU2, shaded).properties(width=300, height=240)
    panels = _for_each_pair(methods.where(estimand="conditional"), panel)
    return alt.TopLevelConcatSpec(concat=list(panels.values()), columns=3)


def _grid(methods: Methods, above: Drawing, below: Drawing) -> Drawing:
    """Each panel compares the later method with the earlier one, on either side of the diagonal."""
    upper, lower = _for_each_pair(methods, above), _for_each_pair(methods, below)
    panels = [
        upper.get((down, across)) or lower.get((across, down)) or _name(methods, down)
        for down in methods
        for across in methods
    ]
    return alt.TopLevelConcatSpec(concat=panels, columns=len(methods), spacing=12)


def _for_each_pair(methods: Methods, panel: Drawing) -> dict[tuple[str, str], dict[str, Any]]:
    """Copies of a panel with the methods' names filled in, since Altair takes seconds to build twenty."""
    template = json.dumps(_as_part(panel))
    return {
        (reference, method): json.loads(template.replace(METHOD, method).replace(REFERENCE, reference))
        for reference, method in combinations(methods, 2)
    }


def _as_part(panel: Drawing) -> dict[str, Any]:
    return panel.to_dict(validate=False, context={"top_level": False})


def _name(methods: Methods, method: str) -> dict[str, Any]:
    cell = alt.Chart(alt.sequence(0, 1), width=WIDTH, height=HEIGHT)
    name = cell.mark_text(fontSize=24, fontWeight="bold", dy=-18).encode(text=alt.value(method))
    swatch = cell.mark_tick(orient="horizontal", size=60, thickness=3).encode(
        color=alt.value(method_colours(methods)[method])
    )
    about = cell.mark_text(fontSize=12, dy=18).encode(text=alt.value(textwrap.wrap(methods.rows[method]["title"], 21)))
    return _as_part(alt.layer(name, swatch, about, view=alt.ViewBackground(stroke=None)))


def _of_pair(view: str, condition: str = "true") -> Drawing:
    # Panels share the filters that they have in common, so taking them one at a time copies far fewer rows.
    rows = from_view(view).transform_filter(condition).transform_filter(f"datum.method == '{METHOD}'")
    return rows.transform_filter(f"datum.reference_method == '{REFERENCE}'")


def _caption(chart: Drawing, title: str, *lines: str) -> Drawing:
    """A panel's title, over lines of figures given as Vega expressions."""
    top = -7 - 12 * len(lines)
    figures = chart.transform_calculate(lines=f"[{', '.join(lines)}]").encode(text="lines:N")
    return alt.layer(
        chart.mark_text(x=0, y=top - 4, align="left", fontWeight="bold", fontSize=12).encode(text=alt.value(title)),
        figures.mark_text(x=0, y=top + 9, align="left", fontSize=10.5, lineHeight=12),
    )


def _bland_altman(metric: Metric, shaded: bool) -> Drawing:
    is_ratio = bool(metric.log_ticks)
    shown = metric.shown
    scale: dict[str, Any] = {"type": "log"} if is_ratio else {"zero": False}
    ticks = {"values": list(metric.log_ticks)} if is_ratio else {"tickCount": 5}
    axis: dict[str, Any] = {"grid": False, "labelExpr": "format(datum.value, '~g')", "titlePadding": 2, **ticks}
    x_title = f"{'Geometric mean' if is_ratio else 'Mean'} {metric.label}"
    y_title = f"{'Ratio of' if is_ratio else 'Difference in'} {metric.label}"
    x = alt.X("x:Q", title=x_title).scale(nice=False, padding=5, **scale).axis(**axis)
    y = alt.Y("y:Q", title=y_title).scale(nice=False, padding=5, **scale).axis(**axis)

    of_metric = f"datum.metric == '{metric.name}'"
    lines = _of_pair("agreement_lines", of_metric)
    first = lines.transform_filter("datum.is_first")
    window = (
        first.transform_calculate(
            x=shown("datum.x_low"), x2=shown("datum.x_high"), y=shown("-datum.y_edge"), y2=shown("datum.y_edge")
        )
        .mark_rect(fillOpacity=0)
        .encode(x=x, x2="x2:Q", y=y, y2="y2:Q")
    )
    no_difference = first.mark_rule(color=GREY, strokeWidth=0.6).encode(y=alt.datum(int(is_ratio)))
    dashes = {"mean_difference": [1, 0], "lower_limit": [5, 3], "upper_limit": [5, 3]}
    limits = (
        lines.transform_fold(list(dashes))
        .transform_filter("isValid(datum.value) && abs(datum.value) <= datum.y_edge")
        .transform_calculate(y=shown("datum.value"))
        .mark_rule(strokeWidth=1.1, strokeDash=alt.expr(f"{dashes}[datum.key]"))
        .encode(y=y, color=by_shade(True) if shaded else alt.value(INK))
    )
    points = (
        _of_pair("agreement_marks", of_metric)
        .transform_joinaggregate(n_in_panel="sum(n_points)")
        .transform_calculate(
            # The fewer the points, the larger and darker each is.
            size="clamp(500 / sqrt(datum.n_in_panel), 7, 36)",
            x=shown("datum.position == 'inside' ? datum.average : datum.edge_x"),
            y=shown("datum.position == 'inside' ? datum.difference : datum.edge_y"),
        )
        .mark_point(
            filled=True,
            size=alt.expr("datum.size + (datum.position == 'inside' ? 0 : 20)"),
            shape=alt.expr("{inside: 'circle', outside: 'diamond', zero: 'triangle-down'}[datum.position]"),
            # Fading the whole mark would give each its own layer, and a PDF many times the size.
            opacity=1,
            # As dark as that many faint points on top of each other.
            fillOpacity=alt.expr("datum.position == 'inside' ? 1 - pow(0.85 - datum.size / 80, datum.n_points) : 0.9"),
            tooltip=_mark_tooltip(metric, x_title, y_title),
        )
        .encode(x=x, y=y, color=by_shade(shaded))
    )

    caption = _caption(first, f"{METHOD} {'/' if is_ratio else '−'} {REFERENCE}", *_figures(metric))
    return alt.layer(window, no_difference, points, limits, caption, width=WIDTH, height=HEIGHT)


def _figures(metric: Metric) -> list[str]:
    """The lines above a Bland–Altman plot."""
    mean, lower, upper, typical = (
        f"format({metric.shown(f'datum.{name}')}, '.{metric.digits}f')"
        for name in ("overall_mean", "overall_lower", "overall_upper", "median_abs_difference")
    )
    limits = f"(isValid(datum.overall_lower) ? ' (' + {lower} + ' to ' + {upper} + ')' : '')"
    size = "Median fold difference" if metric.log_ticks else "Median absolute difference"
    return [
        f"'Mean ' + (isValid(datum.overall_mean) ? {mean} + {limits} : 'not defined')",
        f"isValid(datum.median_abs_difference) ? '{size} ' + {typical} : ''",
        "format(datum.n_outside, ',') + ' of ' + format(datum.n_units, ',') + ' at the edge'"
        " + (datum.n_zero ? '; ' + datum.n_zero + ' more with τ² = 0' : '')",
        "datum.n_left_out ? format(datum.n_left_out, ',') + ' prior-driven left out' : ''",
    ]


def _mark_tooltip(metric: Metric, x_title: str, y_title: str) -> alt.ExprRef:
    """A mark of one point names it. A mark of several counts them, and gives their range if it is at the edge."""

    def values(field: str, start: int) -> str:
        own, least, most = (
            f"format({metric.shown(value)}, '.3~g')"
            for value in (f"datum.{field}", f"datum.spans[{start}]", f"datum.spans[{start + 1}]")
        )
        about = "(datum.n_points > 1 ? 'about ' : '')"
        return f"!isValid(datum.{field}) ? 'not defined' : datum.spans ? {least} + ' to ' + {most} : {about} + {own}"

    return alt.expr(
        f"{{Holds: datum.n_points > 1 ? datum.n_points + ' {metric.units}' : datum.unit || 'one network', "
        "From: datum.n_networks > 1 ? datum.n_networks + ' networks, with ' + datum.n_of_network + ' from ' "
        "+ datum.network : datum.network, "
        f"'{x_title}': {values('average', 0)}, '{y_title}': {values('difference', 2)}}}"
    )


def _rank_tooltip() -> alt.ExprRef:
    return alt.expr(
        f"{{'Rank by {REFERENCE}': datum.reference_rank, 'Rank by {METHOD}': datum.rank, "
        "Treatments: datum.n_treatments + ' (' + format(datum.share, '.0%') + ')', "
        "Networks: datum.n_networks, 'One of them': datum.unit + ', in ' + datum.network}"
    )


def _rank_caption(cells: Drawing, last_rank: int, *lines: str) -> Drawing:
    totals = cells.transform_calculate(
        same="datum.rank == datum.reference_rank ? datum.n_treatments : 0",
        beyond=f"max(datum.rank, datum.reference_rank) > {last_rank} ? datum.n_treatments : 0",
    ).transform_aggregate(same="sum(same)", beyond="sum(beyond)", total="sum(n_treatments)")
    same = "'Same rank: ' + format(datum.same / datum.total, '.0%') + ' of ' + format(datum.total, ',')"
    return _caption(totals, f"{METHOD} vs {REFERENCE}", same, *lines)


def _rank_bubbles(shaded: bool) -> Drawing:
    cells = _of_pair("rank_cells")
    edge = LAST_RANK + 1
    scale = alt.Scale(zero=False, nice=False, padding=7)
    axis = alt.Axis(grid=False, values=[1, 5, 10, 15, 20], format="d", titlePadding=2)
    # Tertiles are set a little apart, across the diagonal, so that none hides another.
    apart = "0.3 * (datum.tertile - 2)" if shaded else "0"
    bubbles = (
        cells.transform_calculate(
            x=f"min(datum.reference_rank, {edge}) + {apart}", y=f"min(datum.rank, {edge}) - {apart}"
        )
        .mark_point(
            filled=True,
            opacity=1,
            fillOpacity=0.85,
            shape=alt.expr(f"max(datum.rank, datum.reference_rank) >= {edge} ? 'diamond' : 'circle'"),
            tooltip=_rank_tooltip(),
        )
        .encode(
            x=alt.X("x:Q", title=f"Rank by {REFERENCE}", scale=scale, axis=axis),
            y=alt.Y("y:Q", title=f"Rank by {METHOD}", scale=scale, axis=axis),
            size=alt.Size("share:Q", title="Share of the treatments in a column")
            .scale(domain=[0, 1], range=[0, 50 if shaded else 110])
            .legend(format=".0%", values=[0.1, 0.5, 1], symbolFillColor=GREY, symbolStrokeWidth=0, titleOrient="left"),
            color=by_shade(shaded),
        )
    )
    beyond = f"datum.beyond + ' beyond rank {LAST_RANK}, at the edge'"
    return alt.layer(bubbles, _rank_caption(cells, LAST_RANK, beyond), width=WIDTH, height=HEIGHT)


def _rank_shares(last_rank: int, shaded: bool) -> Drawing:
    """For each rank by the reference method, a bar divided by the ranks that the other method gave."""
    cells = _of_pair("rank_cells", f"datum.reference_rank <= {last_rank}").transform_calculate(
        shift=f"{list(RANK_SHIFTS)}[clamp(datum.rank - datum.reference_rank, -3, 3) + 3]"
    )
    ranks = alt.Axis(labelAngle=0, values=[1, 5, 10, 15, 20] if last_rank > 3 else alt.Undefined, titlePadding=2)
    x = alt.X("reference_rank:O", title=f"Rank by {REFERENCE}", axis=ranks).scale(paddingInner=0.12)
    shares = alt.Axis(format=".0%", values=[0, 0.5, 1], grid=False, titlePadding=2)
    y = alt.Y("share:Q", title="Share of treatments", axis=None if shaded else shares).scale(domain=[0, 1])
    bars = cells.mark_bar(tooltip=_rank_tooltip()).encode(
        x=x,
        y=y,
        order="rank:Q",
        color=alt.Color("shift:N", title="The first-named method’s rank")
        .scale(domain=list(RANK_SHIFTS), range=list(RANK_SHIFTS.values()))
        .legend(titleOrient="left"),
    )
    if last_rank == 3:
        bars += (
            cells.transform_stack(["low", "high"], "share", ["reference_rank", "tertile"], sort=[{"field": "rank"}])
            .transform_filter("datum.rank == datum.reference_rank && datum.share > 0.2")
            .transform_calculate(middle="(datum.low + datum.high) / 2")
            .mark_text(color="white", fontWeight="bold", fontSize=12)
            .encode(x=x, y="middle:Q", text=alt.Text("share:Q", format=".0%"))
        )
    title = alt.Title(f"{METHOD} vs {REFERENCE}", anchor="middle" if shaded else "start", frame="group")
    if not shaded:
        return bars.properties(width=WIDTH, height=HEIGHT, title=title)
    header = alt.Header(labelExpr=third("datum.value"), labelFontSize=10, labelFontWeight="normal", labelPadding=3)
    thirds = alt.Row("tertile:O", header=header, title=None)
    return bars.properties(width=WIDTH + 16, height=HEIGHT / 3).facet(row=thirds, spacing=5, title=title)
