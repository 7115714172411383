"""The default pick on raw tables with no law, beside a linear model, boosted trees and gplearn.

python -m benchmarks.prediction amounts DATA/tables/regression
python -m benchmarks.prediction classes DATA/tables/classification --gplearn
python -m benchmarks.prediction columns DATA/tables/regression --gplearn
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks import formulas
from pysr_like import PySRClassifier, PySRRegressor, PySRTransformer

QUIET = {"random_state": 0, "temp_equation_file": True, "progress": False}
Models = dict[str, Any]


def after_dummies(*steps: Any) -> Any:
    """A peer, on the table as numbers."""
    numbers = make_column_selector(dtype_include="number")
    dummies = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = make_column_transformer(
        (SimpleImputer(strategy="median"), numbers), remainder=dummies
    )
    return make_pipeline(encoder, *steps)


def amounts(seconds: float, with_gplearn: bool) -> Models:
    ours = PySRRegressor(
        unary_operators=formulas.UNARY_OPERATORS,
        maxsize=35,
        niterations=10**6,
        timeout_in_seconds=seconds,
        **QUIET,
    )
    return {
        "pysr_like": ours,
        "linear": after_dummies(StandardScaler(), RidgeCV()),
        "trees": after_dummies(GradientBoostingRegressor(random_state=0)),
    }


def classes(seconds: float, with_gplearn: bool) -> Models:
    models = {
        "pysr_like": PySRClassifier(niterations=10**6, timeout_in_seconds=seconds, **QUIET),
        "linear": after_dummies(StandardScaler(), LogisticRegression(max_iter=1000)),
        "trees": after_dummies(HistGradientBoostingClassifier(random_state=0)),
    }
    if with_gplearn:
        from gplearn.genetic import SymbolicClassifier

        models["gplearn"] = after_dummies(StandardScaler(), SymbolicClassifier(random_state=0))
    return models


def columns(seconds: float, with_gplearn: bool) -> Models:
    """Each transformer with its own defaults, ahead of a linear model."""
    models = {
        "pysr_like": make_pipeline(PySRTransformer(**QUIET), StandardScaler(), RidgeCV()),
        "linear": after_dummies(StandardScaler(), RidgeCV()),
    }
    if with_gplearn:
        from gplearn.genetic import SymbolicTransformer

        steps = SymbolicTransformer(random_state=0), StandardScaler(), RidgeCV()
        models["gplearn"] = after_dummies(*steps)
    return models


def r2_figures(model: Any, X: Any, y: Any, seen: Any) -> dict[str, float]:
    """`overshoot` is how far a prediction leaves the training targets, in their ranges."""
    values = model.predict(X)
    score = 1 - np.mean((values - y) ** 2) / np.var(y)
    beyond = np.maximum(values - seen.max(), seen.min() - values).max() / np.ptp(seen)
    return {"score": max(-1, score) if np.isfinite(score) else -1, "overshoot": max(beyond, 0)}


def auc_figures(model: Any, X: Any, y: Any, seen: Any) -> dict[str, float]:
    chances = model.predict_proba(X)
    present = [i for i, label in enumerate(model.classes_) if (y == label).any()]
    areas = [roc_auc_score(y == model.classes_[i], chances[:, i]) for i in present]
    return {"score": np.mean(areas), "log_loss": log_loss(y, chances, labels=model.classes_)}


KINDS: dict[str, tuple[Callable[[float, bool], Models], Callable[..., dict[str, float]]]] = {
    "amounts": (amounts, r2_figures),
    "classes": (classes, auc_figures),
    "columns": (columns, r2_figures),
}


def measure(kind: str, path: Path, seconds: float, with_gplearn: bool) -> list[dict[str, Any]]:
    table = pd.read_csv(path) if kind == "classes" else pd.read_csv(path).dropna()
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    strata = y if kind == "classes" else None
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=3, stratify=strata)
    make, figures = KINDS[kind]
    group = "amounts" if strata is None else "two classes" if y.nunique() == 2 else "many classes"
    records = []
    for name, model in make(seconds, with_gplearn and group != "many classes").items():
        start = time.perf_counter()
        model.fit(X_train, y_train)
        record = {"table": path.stem, "group": group, "method": name}
        record["seconds"] = time.perf_counter() - start
        if hasattr(model, "get_best"):
            picks = model.get_best() if model.nout_ > 1 else [model.get_best()]
            record["size"] = np.mean([pick["complexity"] for pick in picks])
        records.append(record | figures(model, X_test, y_test, y_train))
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("folder", type=Path, help="CSV files with the target last")
    parser.add_argument("--seconds", type=float, default=4.0)
    parser.add_argument("--gplearn", action="store_true")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--first", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    PySRRegressor(niterations=1, **QUIET).fit([[1], [2], [3], [5]], [2, 5, 10, 26])
    records = []
    for place, path in list(enumerate(sorted(args.folder.glob("*.csv"))))[args.first :: args.every]:
        half = {"half": "other" if place % 2 else "tuned"}
        records += [half | r for r in measure(args.kind, path, args.seconds, args.gplearn)]
    results = pd.DataFrame(records)
    ours = results[results["method"] == "pysr_like"].set_index("table")
    scores = results.pivot(index="table", columns="method", values="score")
    extras = ours.drop(columns=["group", "method", "score"]).dropna(axis=1, how="all")
    print(scores.join(extras).round(3).to_string())
    for keys in (["group", "half", "method"], ["group", "method"]):
        print(results.groupby(keys).mean(numeric_only=True).round(3).to_string())
    near = scores["pysr_like"] > scores["linear"] - 0.02
    print(f"Within 0.02 of the linear fit, or above it: {near.sum()} of {len(near)}")


if __name__ == "__main__":
    main()
