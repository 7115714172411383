"""The estimator's parameters, in checkpoints and in pickles."""

import datetime
import os
import pickle
import sys
import warnings
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ..engine import Pickled
from ..options import Options
from ..options.loss import LOSSES
from ..run import TensorBoardLoggerSpec
from ..specs import ExpressionSpec, TemplateExpressionSpec, TypeSpec

_SPECS = {
    spec.__name__: spec
    for spec in (TypeSpec, TemplateExpressionSpec, ExpressionSpec, TensorBoardLoggerSpec)
}


def names_of(options: Options | type[Options]) -> tuple[str, ...]:
    return tuple(field.name for field in fields(options))


def plain_parameters(options: Options) -> dict[str, Any]:
    """Those that are not data, such as Python functions, are only named, under `unsaved`."""
    values, unsaved = {}, []
    for name in names_of(options):
        try:
            values[name] = _encode(getattr(options, name))
        except TypeError:
            unsaved.append(name)
    return {"values": values, "unsaved": unsaved}


def read_parameters(saved: dict[str, Any]) -> dict[str, Any]:
    # Left as None, a lost loss would let a warm start go on under the squared error.
    lost = {name: unsaved_loss for name in saved["unsaved"] if name in LOSSES}
    return {name: _decode(value) for name, value in saved["values"].items()} | lost


def unsaved_loss(*_: Any) -> NoReturn:
    raise RuntimeError("this Python function was not saved with the model; set it again")


def pickled_parameters(options: Options) -> dict[str, Any]:
    """As `plain_parameters`, with the rest by cloudpickle, which unlike pickle takes lambdas."""
    saved = plain_parameters(options)
    objects = {name: bytes(Pickled.of(getattr(options, name))) for name in saved["unsaved"]}
    return saved | {"objects": objects, "python": list(sys.version_info[:2])}


def unpickled_parameters(saved: dict[str, Any]) -> dict[str, Any]:
    parameters = read_parameters(saved)
    if saved["python"] == list(sys.version_info[:2]):
        return parameters | {name: pickle.loads(data) for name, data in saved["objects"].items()}
    if saved["objects"]:
        warnings.warn(
            f"This model was pickled by another version of Python, whose functions cannot run "
            f"here. Set these again if you need them: {', '.join(saved['objects'])}.",
            stacklevel=3,
        )
    return parameters


def _encode(value: Any) -> Any:
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return {"duration": str(pd.Timedelta(value))}
    if isinstance(value, datetime.date | np.datetime64):
        return {"date": str(pd.Timestamp(value))}
    if isinstance(value, np.ndarray | np.generic):
        return _encode(value.tolist())
    if value is None or isinstance(value, bool | int | float | complex | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _encode(list(value))}
    if isinstance(value, Mapping):
        return {"items": [[_encode(key), _encode(item)] for key, item in value.items()]}
    if type(value) in _SPECS.values():
        return {"spec": type(value).__name__, "fields": _encode(vars(value))}
    raise TypeError(type(value).__name__)


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "tuple" in value:
        return tuple(_decode(value["tuple"]))
    if "duration" in value:
        return pd.Timedelta(value["duration"])
    if "date" in value:
        return pd.Timestamp(value["date"])
    if "items" in value:
        return {_decode(key): _decode(item) for key, item in value["items"]}
    return _SPECS[value["spec"]](**_decode(value["fields"]))
