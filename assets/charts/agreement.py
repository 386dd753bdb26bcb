"""The protocol's Figures 2 to 4, and τ²: grids with one panel for each pair of methods."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import altair as alt

from nmaw.assets.charts.style import (
    GREY,
    INK,
    METHOD_COLOURS,
    Drawing,
    by_shade,
    from_view,
    ordered,
    with_shades,
    wrapped,
)
from nmaw.models.methods import METHODS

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

Panel = Callable[[str, str], Drawing]


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    log_base: int | None = None


LOG_OR = Metric("log_or", "log OR")
LOG_SE = Metric("log_se", "SE", log_base=2)
SUCRA = Metric("sucra", "SUCRA")
LOG_TAU2 = Metric("log_tau2", "τ²", log_base=10)


def estimate_grid(shaded: bool = False) -> Drawing:
    return _grid(partial(_bland_altman, LOG_OR, shaded), partial(_bland_altman, LOG_SE, shaded))


def ranking_grid(shaded: bool = False) -> Drawing:
    return _grid(partial(_rank_bubbles, shaded), partial(_bland_altman, SUCRA, shaded))


def rank_share_grid(shaded: bool = False) -> Drawing:
    return _grid(partial(_rank_shares, LAST_RANK, shaded), partial(_rank_shares, 3, shaded))


def tau2_row(shaded: bool = False) -> Drawing:
    pairs = combinations([method for method in METHODS if method.startswith("csm")], 2)
    panels = [_bland_altman(LOG_TAU2, shaded, method, reference, mark_size=36) for reference, method in pairs]
    return alt.hconcat(*(panel.properties(width=300, height=240) for panel in panels))


def _grid(above: Panel, below: Panel) -> Drawing:
    """Each panel compares the later method with the earlier one, on either side of the diagonal."""
    panels = [
        above(across, down) if row < column else below(down, across) if row > column else _name(down)
        for row, down in enumerate(METHODS)
        for column, across in enumerate(METHODS)
    ]
    return alt.concat(*panels, columns=len(METHODS), spacing=12)


def _name(method: str) -> Drawing:
    cell = alt.Chart(alt.InlineData([{"method": method, "about": METHODS[method]}]), width=WIDTH, height=HEIGHT)
    name = cell.mark_text(fontSize=24, fontWeight="bold", dy=-18, color=INK).encode(text="method:N")
    swatch = cell.mark_tick(orient="horizontal", size=60, thickness=3).encode(color=alt.value(METHOD_COLOURS[method]))
    about = cell.transform_calculate(lines=wrapped("datum.about", 24)).mark_text(fontSize=12, dy=18, color=INK)
    return alt.layer(name, swatch, about.encode(text="lines:N"), view=alt.ViewBackground(stroke=None))


def _of_pair(view: str, method: str, reference: str, condition: str = "true") -> Drawing:
    pair = f"datum.method == '{method}' && datum.reference_method == '{reference}'"
    return with_shades(from_view(view).transform_filter(f"{pair} && {condition}"))


def _caption(chart: Drawing, title: str, *lines: str) -> Drawing:
    """A panel's title, over lines of figures given as Vega expressions."""
    top = -7 - 12 * len(lines)
    figures = chart.transform_calculate(lines=f"[{', '.join(lines)}]").encode(text="lines:N")
    return alt.layer(
        chart.mark_text(x=0, y=top - 4, align="left", fontWeight="bold", fontSize=12).encode(text=alt.value(title)),
        figures.mark_text(x=0, y=top + 9, align="left", fontSize=10.5, lineHeight=12, color=INK),
    )


def _bland_altman(metric: Metric, shaded: bool, method: str, reference: str, mark_size: int = 9) -> Drawing:
    is_ratio = metric.log_base is not None
    shown = "exp({})".format if is_ratio else "({})".format
    scale = {"type": "log", "base": metric.log_base} if is_ratio else {"zero": False}
    axis = {"grid": False, "tickCount": 5, "format": "~g", "titlePadding": 2}
    if metric.log_base == 10:
        axis["values"] = [10.0**power for power in range(-8, 9)]
    x_title = f"{'Geometric mean' if is_ratio else 'Mean'} {metric.label}"
    y_title = f"{'Ratio of' if is_ratio else 'Difference in'} {metric.label}"
    x = alt.X("x:Q", title=x_title).scale(nice=False, padding=5, **scale).axis(**axis)
    y = alt.Y("y:Q", title=y_title).scale(nice=False, padding=5, **scale).axis(**axis)

    of_metric = f"datum.metric == '{metric.name}'"
    lines = _of_pair("agreement_lines", method, reference, of_metric)
    first = lines.transform_filter("datum.is_first")
    window = (
        first.transform_calculate(
            x=shown("datum.x_low"), x2=shown("datum.x_high"), y=shown("-datum.y_edge"), y2=shown("datum.y_edge")
        )
        .mark_rect(fillOpacity=0)
        .encode(x=x, x2="x2:Q", y=y, y2="y2:Q")
    )
    no_difference = first.mark_rule(color=GREY, strokeWidth=0.6).encode(y=alt.datum(int(is_ratio)))
    limits = (
        lines.transform_fold(["mean_difference", "lower_limit", "upper_limit"])
        .transform_filter("isValid(datum.value) && abs(datum.value) <= datum.y_edge")
        .transform_calculate(y=shown("datum.value"))
        .mark_rule(strokeWidth=1.1, strokeDash=alt.expr("datum.key == 'mean_difference' ? [1, 0] : [4, 3]"))
        .encode(y=y, color=by_shade(True) if shaded else alt.value(INK))
    )
    faintest = 0.25 if mark_size < 20 else 0.6
    points = (
        _of_pair("agreement_marks", method, reference, of_metric)
        .transform_calculate(
            x=shown("datum.position == 'inside' ? datum.average : datum.edge_x"),
            y=shown("datum.position == 'inside' ? datum.difference : datum.edge_y"),
        )
        .mark_point(
            filled=True,
            size=alt.expr(f"datum.position == 'inside' ? {mark_size} : {mark_size + 20}"),
            shape=alt.expr("{inside: 'circle', outside: 'diamond', zero: 'triangle-down'}[datum.position]"),
            # As dark as that many faint points on top of each other.
            opacity=alt.expr(f"datum.position == 'inside' ? 1 - pow({1 - faintest}, datum.n_points) : 0.9"),
            tooltip=alt.expr(
                f"{{Network: datum.network, Of: datum.unit || 'the whole network', "
                f"'{x_title}': format({shown('datum.average')}, '.3~g'), "
                f"'{y_title}': isValid(datum.difference) ? format({shown('datum.difference')}, '.3~g') : 0, "
                "'Points here': datum.n_points}"
            ),
        )
        .encode(x=x, y=y, color=by_shade(shaded))
    )

    number_format = ".3f" if metric is SUCRA else ".2f"
    mean, lower, upper = (
        f"format({shown(f'datum.overall_{name}')}, '{number_format}')" for name in ("mean", "lower", "upper")
    )
    caption = _caption(
        first,
        f"{method} {'/' if is_ratio else '−'} {reference}",
        f"!datum.n_units ? 'No mean' : 'Mean ' + {mean} + (datum.n_units > 1 ? ' (' + {lower} + ' to ' + {upper} + ')' : '')",
        "format(datum.n_outside, ',') + ' of ' + format(datum.n_units, ',') + ' at the edge'"
        " + (datum.n_zero ? '; ' + datum.n_zero + ' more with τ² = 0' : '')",
    )
    return alt.layer(window, no_difference, points, limits, caption, width=WIDTH, height=HEIGHT)


def _rank_tooltip(method: str, reference: str) -> alt.ExprRef:
    return alt.expr(
        f"{{'Rank by {reference}': datum.reference_rank, 'Rank by {method}': datum.rank, "
        "Treatments: datum.n_treatments + ' (' + format(datum.share, '.0%') + ')', "
        "'Such as': datum.unit, Network: datum.network}"
    )


def _rank_caption(cells: Drawing, method: str, reference: str, last_rank: int, *lines: str) -> Drawing:
    totals = cells.transform_calculate(
        same="datum.rank == datum.reference_rank ? datum.n_treatments : 0",
        beyond=f"max(datum.rank, datum.reference_rank) > {last_rank} ? datum.n_treatments : 0",
    ).transform_aggregate(same="sum(same)", beyond="sum(beyond)", total="sum(n_treatments)")
    same = "'Same rank: ' + format(datum.same / datum.total, '.0%') + ' of ' + format(datum.total, ',')"
    return _caption(totals, f"{method} vs {reference}", same, *lines)


def _rank_bubbles(shaded: bool, method: str, reference: str) -> Drawing:
    cells = _of_pair("rank_cells", method, reference)
    edge = LAST_RANK + 1
    scale = alt.Scale(zero=False, nice=False, padding=7)
    axis = alt.Axis(grid=False, values=[1, 2, 3, 5, 10, 15, 20], labelOverlap="greedy", format="d", titlePadding=2)
    bubbles = (
        cells.transform_calculate(x=f"min(datum.reference_rank, {edge})", y=f"min(datum.rank, {edge})")
        .mark_point(
            filled=not shaded,
            opacity=0.85,
            strokeWidth=1.1,
            shape=alt.expr(f"max(datum.x, datum.y) == {edge} ? 'diamond' : 'circle'"),
            tooltip=_rank_tooltip(method, reference),
        )
        .encode(
            x=alt.X("x:Q", title=f"Rank by {reference}", scale=scale, axis=axis),
            y=alt.Y("y:Q", title=f"Rank by {method}", scale=scale, axis=axis),
            size=alt.Size("share:Q", title="Share of the treatments in a column")
            .scale(domain=[0, 1], range=[0, 110])
            .legend(format=".0%", values=[0.1, 0.5, 1], symbolFillColor=GREY, symbolStrokeWidth=0, titleOrient="left"),
            color=by_shade(shaded),
        )
    )
    beyond = f"datum.beyond + ' beyond rank {LAST_RANK}, at the edge'"
    return alt.layer(bubbles, _rank_caption(cells, method, reference, LAST_RANK, beyond), width=WIDTH, height=HEIGHT)


def _rank_shares(last_rank: int, shaded: bool, method: str, reference: str) -> Drawing:
    """For each rank by the reference method, a bar divided by the ranks that the other method gave."""
    cells = _of_pair("rank_cells", method, reference, f"datum.reference_rank <= {last_rank}").transform_calculate(
        shift=f"{list(RANK_SHIFTS)}[clamp(datum.rank - datum.reference_rank, -3, 3) + 3]"
    )
    ranks = alt.Axis(labelAngle=0, values=[1, 5, 10, 15, 20] if last_rank > 3 else alt.Undefined, titlePadding=2)
    x = alt.X("reference_rank:O", title=f"Rank by {reference}", axis=ranks).scale(paddingInner=0.12)
    shares = alt.Axis(format=".0%", values=[0, 0.5, 1], grid=False, titlePadding=2)
    y = alt.Y("share:Q", title="Share of treatments", axis=None if shaded else shares).scale(domain=[0, 1])
    bars = cells.mark_bar(tooltip=_rank_tooltip(method, reference)).encode(
        x=x,
        y=y,
        order="rank:Q",
        color=alt.Color("shift:N", title="The other method’s rank")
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
    title = alt.Title(f"{method} vs {reference}", anchor="middle" if shaded else "start", frame="group")
    if not shaded:
        return bars.properties(width=WIDTH, height=HEIGHT, title=title)
    header = alt.Header(labelFontSize=10, labelFontWeight="normal", labelPadding=3)
    thirds = alt.Row("third:N", sort=ordered("tertile"), header=header, title=None)
    return bars.properties(width=WIDTH + 16, height=HEIGHT / 3).facet(row=thirds, spacing=5, title=title)
