"""The picture of a fit: the points, the curve and its band, against each column."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.units import format_unit
from ..equations import Front
from ..equations.intervals import noise_deviation, prediction_interval
from .figures import BLUE, GREY, ORANGE, new_axes, set_title, title_text
from .plot_groups import COLOURED, Groups, level_name

Array = NDArray[Any]

MAX_POINTS = 20_000
CURVE_POINTS = 600
PANELS_ACROSS, MAX_PANELS = 3, 12
# Values of one sign go on a log axis if they span this ratio, and crowd its low end.
LOG_RATIO = 100
# In a table other than the one fitted, a row this many deviations off is marked.
OUTLYING = 4


@dataclass(frozen=True)
class _Fit:
    front: Front
    position: int
    X: Array
    y: Array
    predicted: Array
    is_outlier: Array
    groups: Groups

    @property
    def is_relative(self) -> bool:
        """Whether each residual is a share of its prediction."""
        noise = self.front.conclusion.noise
        return noise is not None and noise.loss != "squared" and not noise.floor

    def values(self, table: Array) -> Array:
        return self.front.equation(self.position).on_table(table)


def plot_fit(front: Front, position: int, X: Array, y: Array, ax: Any) -> Any:
    predicted = front.equation(position).on_table(X)
    marks = _outliers(front, position, y, predicted)
    shown = np.sort(np.random.default_rng(0).permutation(len(y))[:MAX_POINTS])
    groups = Groups.of(front.equation(position), X[shown])
    fit = _Fit(front, position, X[shown], y[shown], predicted[shown], marks[shown], groups)
    columns = _used_columns(fit)[:MAX_PANELS]
    if len(columns) > 1 and not np.iscomplexobj(predicted):
        return _panels(fit, columns, ax)
    ax = ax or new_axes(height=5.4)
    set_title(ax, front, position)
    grid = _place_of(ax).subgridspec(2, 1, height_ratios=[3, 1], hspace=0.06)
    ax.set_subplotspec(grid[0])
    below = ax.figure.add_subplot(grid[1], sharex=ax)
    if np.iscomplexobj(predicted):
        _parts_against_predictions(fit, ax, below)
    else:
        _panel(fit, columns[0], ax)
        _residuals(fit, columns[0], below)
        _legend(ax)
    below.axhline(0, color=GREY, linewidth=1)
    below.set_xlabel(ax.get_xlabel(), parse_math=False)
    for label in below.get_xticklabels() if columns[0] in front.vocabulary.categories else ():
        label.set_parse_math(False)
    ax.set_xlabel("")
    ax.tick_params(which="both", labelbottom=False)
    ax.xaxis.offsetText.set_visible(False)
    return ax


def _outliers(front: Front, position: int, y: Array, predicted: Array) -> Array:
    noise, row = front.conclusion.noise, front.row(position)
    if noise is None or not noise.outliers or "scatter" not in row:
        return np.zeros(len(y), bool)
    with np.errstate(all="ignore"):
        errors = predicted * np.log(y / predicted) if noise.loss == "log" else y - predicted
        is_near = np.abs(errors) < OUTLYING * noise_deviation(row, predicted)
    is_fitted_table = len(y) == noise.rows and np.mean(is_near[noise.is_outlier]) < 0.5
    return noise.is_outlier if is_fitted_table else ~is_near


def _used_columns(fit: _Fit) -> list[int]:
    equation = fit.front.equation(fit.position)
    if equation.vocabulary.template:
        return list(range(fit.X.shape[1]))
    return (
        sorted({node[1] for node in equation.tree if node[0] == "x"}) or fit.groups.columns or [0]
    )


def _place_of(ax: Any) -> Any:
    left, bottom, right, top = ax.get_position().extents
    bounds = {"left": left, "bottom": bottom, "right": right, "top": top}
    return ax.get_subplotspec() or ax.figure.add_gridspec(1, 1, **bounds)[0]


def _panels(fit: _Fit, columns: list[int], given: Any) -> Any:
    across = 2 if len(columns) == 4 else min(len(columns), PANELS_ACROSS)
    down = math.ceil(len(columns) / across)
    first = given or new_axes(3.6 * across + 0.4, 3 * down + 0.9)
    figure = first.figure
    inches = first.get_position().width * figure.bbox.width / figure.dpi
    gaps = {} if figure.get_layout_engine() else {"wspace": 0.4, "hspace": 0.4}
    grid = _place_of(first).subgridspec(down, across, **gaps)
    first.set_subplotspec(grid[0])
    for place, column in enumerate(columns):
        ax = figure.add_subplot(grid[place]) if place else first
        _panel(fit, column, ax)
        ax.set_ylabel("" if place % across else f"{ax.get_ylabel()}, adjusted", parse_math=False)
    _legend(first)
    style = {"fontsize": "medium", "parse_math": False}
    title = title_text(fit.front, fit.position, inches)
    if given is None:
        figure.suptitle(f"{title}\nIn each panel, the other columns are at their medians.", **style)
    else:
        first.set_title(title_text(fit.front, fit.position, inches / across), **style)
    return first


def _panel(fit: _Fit, column: int, ax: Any) -> None:
    """Each point is moved to where it would be, were its other numbers at their medians."""
    x, row = fit.X[:, column], fit.front.row(fit.position)
    is_categorical = column in fit.front.vocabulary.categories
    typical = np.tile(np.quantile(fit.X, 0.5, axis=0, method="lower"), (len(x), 1))
    typical[:, [column, *fit.groups.columns]] = fit.X[:, [column, *fit.groups.columns]]
    with np.errstate(all="ignore"):
        centres = fit.values(typical)
        stretch = np.ones(len(x))
        if "scatter" in row and row["scatter"]["deviation"] > 0:
            stretch = noise_deviation(row, centres) / noise_deviation(row, fit.predicted)
            stretch *= np.sign(centres * fit.predicted) if fit.is_relative else 1
        is_moved = (centres != fit.predicted) & np.isfinite(fit.predicted)
        points = np.where(is_moved, centres + stretch * (fit.y - fit.predicted), fit.y)
    _scatter(fit, x, points, ax)
    ax.set_xscale("log" if _spans_decades(x) and not is_categorical else "linear")
    ax.set_yscale("log" if _spans_decades(points[~fit.is_outlier]) else "linear")
    # The points set the limits, with some room for the band, and more for outliers.
    ax.margins(y=0.2 if fit.is_outlier.any() else 0.08)
    limits = ax.get_ylim()
    if is_categorical:
        _levels(fit, column, centres, ax)
    else:
        _curves(fit, column, typical, ax)
    ax.set_ylim(limits)
    _mark_outliers(fit, x, points, ax)
    units, undefined = fit.front.units, np.count_nonzero(np.isnan(fit.predicted))
    note = f"; undefined on {undefined} rows" if undefined else ""
    ax.set_xlabel(_column_label(fit.front, column) + note, parse_math=False)
    ax.set_ylabel(_label(fit.front.conclusion.target, units and units.y[0]), parse_math=False)


def _curves(fit: _Fit, column: int, typical: Array, ax: Any) -> None:
    """Each spans the points of its group or, if they are at one place, all points."""
    x = typical[:, column]
    is_category = bool(fit.front.vocabulary.template) and bool((x % 1 == 0).all())
    spacing: Any = np.geomspace if _spans_decades(x) else np.linspace
    for order, curve in enumerate(fit.groups.curves):
        span = x[curve.rows] if np.ptp(x[curve.rows]) else x
        grid = np.unique(x) if is_category else spacing(span.min(), span.max(), CURVE_POINTS)
        table = np.tile(typical[curve.rows[0]], (len(grid), 1))
        table[:, column] = grid
        ax.plot(grid, fit.values(table), **{"linewidth": 1.2, "zorder": 3} | curve.style)
        if curve.band is not None and "covariance_root" in fit.front.row(fit.position):
            low, high = prediction_interval(fit.front, fit.position, table, 0.95).T
            label = "95% band" * (order == len(fit.groups.curves) - 1)
            ax.fill_between(grid, low, high, color=curve.band, alpha=0.15, linewidth=0, label=label)


def _levels(fit: _Fit, column: int, centres: Array, ax: Any) -> None:
    """An equation of categories alone has no curve, only a value for each level."""
    codes = np.unique(fit.X[:, column])
    ax.scatter(fit.X[:, column], centres, marker="_", s=3000 / (len(codes) + 9), color="black")
    if len(codes) <= COLOURED:
        names = [level_name(fit.front.equation(fit.position), column, code) for code in codes]
        ax.set_xticks(codes, names, parse_math=False)


def _residuals(fit: _Fit, column: int, ax: Any) -> None:
    noise, x = fit.front.conclusion.noise, fit.X[:, column]
    with np.errstate(all="ignore"):
        if noise and noise.loss == "log":
            residuals, label = np.log(fit.y / fit.predicted), "log ratio"
        elif noise and noise.loss == "relative":
            residuals = 100 * (fit.y - fit.predicted) / np.hypot(fit.predicted, noise.floor)
            label = "residual (%)"
        else:
            residuals, label = fit.y - fit.predicted, "residual"
    _scatter(fit, x, residuals, ax)
    ax.set_ylim(ax.get_ylim())
    _mark_outliers(fit, x, residuals, ax)
    ax.set_ylabel(label)


def _parts_against_predictions(fit: _Fit, ax: Any, below: Any) -> None:
    """A complex column has no axis, so both parts stand against their predictions."""
    y, predicted = (np.concatenate([z.real, z.imag]) for z in (fit.y, fit.predicted))
    ax.scatter(predicted, y, **_dots(len(y)))
    ax.axline((np.median(y),) * 2, slope=1, color=GREY, linewidth=1)
    below.scatter(predicted, y - predicted, **_dots(len(y)))
    ax.set(xlabel="predicted", ylabel="observed")
    below.set_ylabel("residual")


def _dots(count: int) -> dict[str, Any]:
    is_few = count < 200
    return {
        "s": 16 if is_few else 8,
        "color": BLUE,
        "alpha": 0.8 if is_few else 0.35,
        "linewidths": 0,
    }


def _scatter(fit: _Fit, x: Array, values: Array, ax: Any) -> None:
    kept = ~fit.is_outlier
    ax.scatter(x[kept], values[kept], **_dots(len(x)) | {"color": fit.groups.colours_of(kept)})


def _mark_outliers(fit: _Fit, x: Array, values: Array, ax: Any) -> None:
    """One beyond the axes stands at their edge, pointing to where it is."""
    (low, high), style = ax.get_ylim(), {"color": ORANGE, "s": 28, "zorder": 4, "clip_on": False}
    label = "outlier"
    for marker, rows in (
        ("x", (low <= values) & (values <= high)),
        ("^", values > high),
        ("v", ~(values >= low)),
    ):
        if (rows := rows & fit.is_outlier).any():
            heights = np.clip(np.nan_to_num(values[rows], nan=low), low, high)
            ax.scatter(x[rows], heights, marker=marker, label=label, **style)
            label = ""


def _legend(ax: Any) -> None:
    if count := len(ax.get_legend_handles_labels()[0]):
        tight = {"ncols": math.ceil(count / 6), "handlelength": 1.2, "columnspacing": 1}
        legend = ax.legend(frameon=False, fontsize="small", loc="best", **tight)
        for text in legend.get_texts():
            text.set_parse_math(False)


def _spans_decades(values: Array) -> bool:
    values = values[np.isfinite(values)]
    if len(values) == 0 or values.min() <= 0:
        return False
    return bool(values.max() > LOG_RATIO * values.min() and values.max() > 8 * np.median(values))


def _column_label(front: Front, column: int) -> str:
    name, table = front.vocabulary.variable_names[column], front.vocabulary.table
    clock = table and table.used_clocks[column]
    return f"{name} ({clock})" if clock else _label(name, front.units and front.units.X[column])


def _label(name: str, unit: Any) -> str:
    return f"{name} ({format_unit(unit)})" if unit else name
