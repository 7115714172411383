"""The scikit-learn estimator."""

import functools
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from . import checks, saving
from .engine import warm_up
from .equations.results import Index
from .model.fitted import Fitted
from .model.fitting import Inputs, run_fit
from .model.loading import from_hall_of_fame, given_columns, run_folder_at
from .model.predicting import predict
from .model.scoring import score
from .options import Options
from .options.keywords import reject_unknown
from .options.run import run_settings
from .options.tuning import notice_inert
from .report import AnalysisMixin
from .run import Checkpoint, Settings, guard_against_interrupts, load_checkpoint, own_folder

PICKLE_VERSION = 1


class PySRRegressor(Options, AnalysisMixin, MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Symbolic regression: finds the equations behind a table.

    Every parameter has the name that it has in PySR. docs/api.md lists them all.

    Parameters
    ----------
    model_selection : str, default="best"
        Which row of `equations_` predicts and exports: "best", "accuracy", "score", "mdl",
        "knee", "validation" or "parsimony".
    binary_operators, unary_operators : list of str
        Names, such as "cos", or Julia definitions, such as "sq(x) = x^2". The default is
        `+ - * /`. `operators={arity: [...]}` takes any arity.
    elementwise_loss, loss_function : str or callable
        The loss of one row, or of a whole equation. The default is the squared error.
    maxsize : int, default=30
        The greatest complexity of an equation. See also `constraints`, `nested_constraints`.
    niterations, timeout_in_seconds, max_evals, early_stop_condition
        The search ends at the first of these, or when an exact fit stops getting shorter.
    type_spec : TypeSpec
        Search over values that are not numbers.
    expression_spec : TemplateExpressionSpec
        Fix the outer form of the equation.
    guesses : list of str
        Equations to start from.
    warm_start : bool, default=False
        Go on from the last fit, or from the checkpoint of `run_id`.
    random_state : int
        Gives one result on any number of threads, unless a clock stops the search.

    Attributes
    ----------
    equations_ : pandas.DataFrame
        The best equation of each complexity. With several outputs, a list of tables.
    interrupted_ : bool
        Whether Ctrl-C ended the search.
    """

    _fitted: Fitted

    # Scripts hand PySR's options to `eval_tree_array`. Here an equation carries all that it needs.
    julia_options_ = None

    # scikit-learn reads the parameters' names from the signature.
    @functools.wraps(Options.__init__)  # type: ignore[misc]
    def __init__(self, *positional: Any, **parameters: Any) -> None:
        reject_unknown(parameters, saving.NAMES)
        super().__init__(*positional, **parameters)

    def fit(
        self,
        X: Any,
        y: Any,
        *,
        Xresampled: Any = None,
        weights: Any = None,
        variable_names: Any = None,
        complexity_of_variables: Any = None,
        X_units: Any = None,
        y_units: Any = None,
        X_val: Any = None,
        y_val: Any = None,
    ) -> "PySRRegressor":
        """Search for equations that give `y` from the columns of `X`.

        Parameters
        ----------
        X, y : array, list or DataFrame
            A row for each sample. A 2D `y` gets one search for each column.
        Xresampled : array, optional
            With `denoise`, the rows at which the smoothed target is searched.
        weights : array, optional
            How much each row's loss counts.
        variable_names : list of str, optional
            Any text. A DataFrame's own names win.
        complexity_of_variables : number or list, optional
        X_units, y_units : list of str, optional
            Units such as "kg * m / s^2", which every equation then keeps.
        X_val, y_val : optional
            Held-out data, which adds `validation_loss` to `equations_`.
        """
        earlier = (
            getattr(self, "_fitted", None) if checks.flag("warm_start", self.warm_start) else None
        )
        settings = run_settings(self, earlier.folder if earlier else None)
        warm_up(settings.threads)
        notice_inert(self)
        if self.warm_start and earlier is None and settings.folder:
            run = load_checkpoint(settings.folder)
            earlier = run and Fitted(run, settings.folder)
        inputs = Inputs(
            X,
            y,
            Xresampled,
            weights,
            variable_names,
            complexity_of_variables,
            X_units,
            y_units,
            X_val,
            y_val,
        )
        with guard_against_interrupts(), own_folder(self._with_logger(settings)) as settings:
            fitted, failure = run_fit(self, settings, inputs, earlier)
            self._adopt(fitted)
            self.logger_ = settings.logger
        if failure is not None:
            raise failure
        return self

    def predict(self, X: Any, index: Index = None) -> NDArray[Any]:
        """The chosen equation's value on each row. A DataFrame's columns are matched by name."""
        equations = self._chosen(index)
        return predict(self._fitted, equations, X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², averaged over outputs. With a `type_spec`, the share of the loss explained."""
        equations = self._chosen()
        return score(self, self._fitted, equations, X, y, sample_weight)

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
    ) -> "PySRRegressor":
        """Load a run folder's checkpoint. `parameters` replace the saved ones.

        Without a checkpoint, `hall_of_fame.csv` is read. That needs the columns and any operators
        of your own.
        """
        folder = run_folder_at(run_directory)
        run = load_checkpoint(folder)
        if run is None:
            model = cls(**parameters)
            columns = given_columns(n_features_in, feature_names_in, selection_mask)
            model._adopt(from_hall_of_fame(model, folder, columns, checks.integer("nout", nout, 1)))
        else:
            # The folder may have moved since, and a warm start goes on where it is now.
            here = {"output_directory": None, "run_id": None}
            model = cls(**saving.read_parameters(run.model["parameters"]) | here | parameters)
            model._adopt(Fitted(run, folder))
        return model

    def refresh(self, run_directory: str | os.PathLike[str] | None = None) -> None:
        """Rebuild `equations_` under the present options, or from a run folder."""
        if run_directory is None and hasattr(self, "_fitted"):
            return self._adopt(self._fitted)
        if run_directory is None:
            # Scripts for PySR set the fitted attributes by hand, to read a CSV file.
            check_is_fitted(self, "run_id_")
            run_directory = Path(self.output_directory_ or "", self.run_id_ or "")
        folder = run_folder_at(run_directory)
        if run := load_checkpoint(folder):
            return self._adopt(Fitted(run, folder))
        check_is_fitted(self, "feature_names_in_")
        columns = given_columns(None, self.feature_names_in_, self.selection_mask_)
        return self._adopt(from_hall_of_fame(self, folder, columns, self.nout_))

    def set_params(self, **parameters: Any) -> "PySRRegressor":
        super().set_params(**parameters)
        shapes_exports = any(name.endswith(("_mappings", "_format")) for name in parameters)
        if shapes_exports and hasattr(self, "_fitted"):
            self.refresh()
        return self

    @property
    def equation_file_contents_(self) -> list[Any]:
        """For each output, the columns of `equations_` that `hall_of_fame.csv` holds."""
        return [front.summary[["complexity", "loss", "equation"]] for front in self._fronts()]

    @property
    def julia_state_(self) -> list[dict[str, Any]] | None:
        """For each output, the state of its search as plain data. None before a fit."""
        return self._fitted.run.states if hasattr(self, "_fitted") else None

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a pickle outlasts changes to our classes."""
        state: dict[str, Any] = {
            "version": PICKLE_VERSION,
            "parameters": saving.pickled_parameters(self),
        }
        own = {*saving.NAMES, "_fitted", "fronts_", "expression_spec_", "logger_"}
        state["attributes"] = {name: value for name, value in vars(self).items() if name not in own}
        if hasattr(self, "_fitted"):
            # The user may have dropped rows from `equations_`.
            rows = [[front.row(i) for i in range(len(front.summary))] for front in self.fronts_]
            state["run"] = vars(self._fitted.run) | {"fronts": rows}
            state["folder"] = self._fitted.folder and str(self._fitted.folder)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError("This model was pickled by a newer pysr_like. Upgrade to load it.")
        Options.__init__(self, **saving.unpickled_parameters(state["parameters"]))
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
        columns, model, folder = fitted.columns, fitted.run.model, fitted.folder
        mask = np.isin(np.arange(len(columns.names)), columns.used)
        self.n_features_in_ = len(columns.names)
        self.feature_names_in_ = np.array(columns.used_names, dtype=object)
        self.display_feature_names_in_ = self.feature_names_in_
        self.selection_mask_ = None if mask.all() else mask
        self.nout_ = len(self.fronts_)
        self.complexity_of_variables_ = fitted.run.description["rules"]["complexity_of_variables"]
        self.X_units_, self.y_units_ = model["X_units"], model["y_units"]
        self.expression_spec_ = self.expression_spec
        self.run_id_ = folder and folder.name
        self.output_directory_ = folder and str(folder.parent)
        self.interrupted_ = fitted.interrupted
