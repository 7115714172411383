"""What every estimator shares: the flow of a fit, the fitted attributes, loading and pickling."""

import functools
import os
import warnings
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .. import checks
from ..data.columns import Columns
from ..engine import warm_up
from ..options import Options
from ..options.run import run_settings
from ..pysr_compat.attributes import PySRAttributes
from ..pysr_compat.inert import notice_inert
from ..pysr_compat.keywords import present_keywords
from ..report.objections import objection
from ..report.table_notes import filled_warning
from ..run import Checkpoint, Settings, guard_against_interrupts, load_checkpoint, own_folder
from . import saving
from .analysis import AnalysisMixin
from .fitted import Fitted
from .fitting import run_fit
from .inputs import Inputs
from .loading import given_columns, load
from .outcomes import Outcome

PICKLE_VERSION = 2
OWN_PARAMETERS = {
    "class_weight": "PySRClassifier",
    "n_components": "PySRTransformer",
    "order": "PySRDynamics",
}


def constructor(options: type[Options]) -> Any:
    """An `__init__` with the signature of these options, from which scikit-learn reads them."""

    @functools.wraps(options.__init__)
    def __init__(self: Any, *positional: Any, **parameters: Any) -> None:
        parameters = present_keywords(parameters, saving.names_of(options), type(self).__name__)
        options.__init__(self, *positional, **parameters)

    return __init__


class SymbolicEstimator(Options, AnalysisMixin, PySRAttributes, BaseEstimator):
    """Searches for equations and keeps their fronts. A subclass says what they predict."""

    __init__ = constructor(Options)

    def _fit(self, inputs: Inputs, outcome: Outcome) -> Self:
        earlier = (
            getattr(self, "_fitted", None) if checks.flag("warm_start", self.warm_start) else None
        )
        settings = run_settings(self, earlier.folder if earlier else None)
        warm_up(settings.threads)
        notice_inert(self)
        if self.warm_start and earlier is None and settings.folder:
            run = load_checkpoint(settings.folder)
            earlier = run and Fitted(run, settings.folder)
        with guard_against_interrupts(), own_folder(self._with_logger(settings)) as settings:
            fitted, failure = run_fit(self, settings, inputs, outcome, earlier)
            self._adopt(fitted)
            self.logger_ = settings.logger
        if failure is not None:
            raise failure
        for front in self.fronts_:
            pick = self._pick_if_any(front) if fitted.blanks else None
            filled = None if pick is None else filled_warning(front, pick)
            for warning in filter(None, [filled, objection(front)]):
                warnings.warn(warning, stacklevel=3)
        return self

    @classmethod
    def from_file(
        cls,
        run_directory: str | os.PathLike[str],
        *,
        n_features_in: int | None = None,
        feature_names_in: Any = None,
        selection_mask: Any = None,
        nout: int = 1,
        **parameters: Any,
    ) -> Self:
        """Load a run folder's checkpoint. `parameters` replace the saved ones.

        Without a checkpoint, `hall_of_fame.csv` is read. That needs the columns and any operators
        of your own.
        """

        parameters = present_keywords(parameters, saving.names_of(cls), cls.__name__)

        def csv_layout() -> tuple[Options, Columns, int]:
            columns = given_columns(n_features_in, feature_names_in, selection_mask)
            return cls(**parameters), columns, checks.integer("nout", nout, 1)

        fitted = load(run_directory, csv_layout)
        # The folder may have moved since, and a warm start goes on where it is now.
        here = {"output_directory": None, "run_id": None}
        saved = saving.read_parameters(fitted.run.model["parameters"])
        cls._check_own(fitted, saved)
        model = cls(**saved | here | parameters)
        model._adopt(fitted)
        return model

    @classmethod
    def _check_own(cls, fitted: Fitted, parameters: dict[str, Any]) -> None:
        """Each estimator but the regressor has a parameter that no other has."""
        for name, owner in OWN_PARAMETERS.items():
            if name in parameters and name not in saving.names_of(cls):
                raise ValueError(f"{fitted.folder} holds a {owner}. Use `{owner}.from_file`.")
        if "class_weight" in saving.names_of(cls) and not fitted.classes:
            raise ValueError(f"{fitted.folder} holds no checkpoint of a fit to classes.")
        if "order" in saving.names_of(cls) and not fitted.description.get("dynamics"):
            raise ValueError(f"{fitted.folder} holds no checkpoint of a fit to a recording.")

    def refresh(self, run_directory: str | os.PathLike[str] | None = None) -> None:
        """Rebuild `equations_` under the present options, or from a run folder."""
        if run_directory is None and hasattr(self, "_fitted"):
            return self._adopt(self._fitted)
        if run_directory is None:
            # Scripts for PySR set the fitted attributes by hand, to read a CSV file.
            check_is_fitted(self, "run_id_")
            run_directory = Path(self.output_directory_ or "", self.run_id_ or "")

        def csv_layout() -> tuple[Options, Columns, int]:
            check_is_fitted(self, "feature_names_in_")
            return (
                self,
                given_columns(None, self.feature_names_in_, self.selection_mask_),
                self.nout_,
            )

        return self._adopt(load(run_directory, csv_layout))

    def set_params(self, **parameters: Any) -> Self:
        super().set_params(**parameters)
        shapes_exports = any(name.endswith(("_mappings", "_format")) for name in parameters)
        if shapes_exports and hasattr(self, "_fitted"):
            self.refresh()
        return self

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle outlasts changes to our classes."""
        state: dict[str, Any] = {
            "version": PICKLE_VERSION,
            "parameters": saving.pickled_parameters(self),
        }
        own = {*saving.names_of(self), "_fitted", "fronts_", "expression_spec_", "logger_"}
        state["attributes"] = {name: value for name, value in vars(self).items() if name not in own}
        if hasattr(self, "fronts_"):
            # The user may have dropped rows from `equations_`.
            rows = [[front.row(i) for i in range(len(front.summary))] for front in self.fronts_]
            state["run"] = vars(self._fitted.run) | {"fronts": rows}
            state["folder"] = self._fitted.folder and str(self._fitted.folder)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError("This model was pickled by a newer pysr_like. Upgrade to load it.")
        defaults = {field.name: field.default for field in fields(self)}
        self.__dict__.update(defaults | saving.unpickled_parameters(state["parameters"]))
        if "run" in state:
            self._adopt(
                Fitted(Checkpoint(**state["run"]), state["folder"] and Path(state["folder"]))
            )
        self.__dict__.update(state["attributes"])

    def _with_logger(self, settings: Settings) -> Settings:
        if self.logger_spec is None:
            return settings
        logger = getattr(self, "logger_", None) if self.warm_start else None
        hyperparameters = saving.plain_parameters(self)["values"]
        return replace(settings, logger=logger or self.logger_spec.open(hyperparameters))

    def _adopt(self, fitted: Fitted) -> None:
        """Set every fitted attribute, or none if the fit cannot be read."""
        self.fronts_ = fitted.fronts(self)
        self._fitted = fitted
        self.__dict__.pop("_given_equations", None)
        columns, model, folder = fitted.columns, fitted.run.model, fitted.folder
        mask = np.isin(np.arange(len(columns.names)), columns.used)
        self.n_features_in_ = len(columns.names)
        self.feature_names_in_ = np.array(columns.used_names, dtype=object)
        self.display_feature_names_in_ = self.feature_names_in_
        self.selection_mask_ = None if mask.all() else mask
        self.nout_ = len(self.fronts_)
        self.complexity_of_variables_ = fitted.description["rules"]["complexity_of_variables"]
        self.X_units_, self.y_units_ = model["X_units"], model["y_units"]
        self.expression_spec_ = self.expression_spec
        self.run_id_ = folder and folder.name
        self.output_directory_ = folder and str(folder.parent)
        self.interrupted_ = fitted.interrupted
