"""The picture of a fit to classes: how often a class was seen, against its predicted log-odds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import beta

from ..equations import Front
from .figures import BLUE, GREY, new_axes, set_title

MOST_BINS, FEWEST_ROWS_IN_A_BIN = 12, 10
# Beyond these log-odds the curve is flat to the eye.
WIDEST_ODDS = 8.0


def plot_calibration(
    front: Front, position: int, odds: NDArray[Any], seen: NDArray[Any], ax: Any
) -> Any:
    odds, seen = np.clip(odds[~np.isnan(seen)], -WIDEST_ODDS, WIDEST_ODDS), seen[~np.isnan(seen)]
    count = np.clip(len(odds) // FEWEST_ROWS_IN_A_BIN, 1, MOST_BINS)
    # By value, so that rows with one prediction share a bin.
    edges = np.quantile(odds, np.arange(1, count) / count)
    bins = np.unique(np.searchsorted(edges, odds), return_inverse=True)[1]
    rows, hits = np.bincount(bins), np.bincount(bins, seen)
    centres = np.bincount(bins, odds) / rows
    low, high = beta.ppf([[0.025], [0.975]], hits + 0.5, rows - hits + 0.5)
    ax = ax or new_axes()
    grid = np.linspace(odds.min() - 0.5, odds.max() + 0.5, 200)
    ax.plot(grid, expit(grid), color=GREY, linewidth=1.2, label="predicted")
    ax.vlines(centres, low, high, color=BLUE, linewidth=1)
    ax.scatter(centres, hits / rows, color=BLUE, s=18, zorder=3, label="seen, with its 95% range")
    ax.set_xlabel(front.conclusion.subject, parse_math=False)
    ax.set(ylabel="share of rows", ylim=(-0.03, 1.03))
    ax.legend(frameon=False, fontsize="small")
    set_title(ax, front, position)
    return ax
