"""How a candidate is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import checks
from ..engine import Pickled
from ..engine.needs import python_names
from ..engine.python_loss import PythonLoss, accepts
from ..engine.schema import Family, Loss, NoisePrior
from .loss_tracing import julia_source

LOSSES = ("elementwise_loss", "loss_function", "loss_function_expression")

# Whether the scatter is relative, and whether it has outliers. None leaves it to the data.
NOISES: dict[str, tuple[bool | None, bool | None]] = {
    "auto": (None, None),
    "normal": (False, False),
    "relative": (True, False),
    "robust": (False, True),
    "relative+robust": (True, True),
    "poisson": (False, False),
}


@dataclass(kw_only=True, eq=False, repr=False)
class LossOptions:
    elementwise_loss: str | Callable[..., Any] | None = None
    loss_function: str | Callable[..., float] | None = None
    loss_function_expression: str | Callable[..., float] | None = None
    loss_scale: str = "log"
    noise: str = "auto"


def describe_loss(
    options: LossOptions, is_real: bool, weighted: bool
) -> tuple[Loss | None, Pickled | None]:
    """Give the `loss` and `python_loss` entries of a description.

    A Python function that cannot be traced is kept apart, as a pickle, which checkpoints leave out.
    """
    checks.choice("loss_scale", options.loss_scale, ("log", "linear"))
    given = [name for name in LOSSES if getattr(options, name) is not None]
    if len(given) > 1:
        raise ValueError(f"Give one loss, not both `{given[0]}` and `{given[1]}`.")
    if not given:
        return None, None
    argument = given[0]
    loss = getattr(options, argument)
    if callable(loss) and is_real and argument == "elementwise_loss":
        loss = julia_source(loss, 3 if weighted and accepts(loss, 3) else 2) or loss
    if not callable(loss):
        return {"argument": argument, "source": checks.source(argument, loss)}, None
    in_python: Loss = {"argument": argument, "source": None}
    if names := python_names(loss):
        in_python["names"] = names
    return in_python, _pickled(argument, loss)


def describe_noise(
    options: LossOptions, is_real: bool, has_sigma: bool, is_smoothed: bool, family: Family | None
) -> NoisePrior | None:
    """Give the `noise` entry of a description."""
    noise = checks.choice("noise", options.noise, tuple(NOISES))
    if family is not None:
        if has_sigma or noise not in ("auto", family):
            raise ValueError(
                f"{'`sigma`' if has_sigma else f'noise={noise!r}'} is for amounts: "
                f"{'counts' if family == 'poisson' else 'classes'} have a scatter of their own. "
                "Leave it out."
            )
        return {"relative": False, "robust": False, "absolute": False, "family": family}
    relative, robust = NOISES[noise]
    given = next((name for name in LOSSES if getattr(options, name) is not None), None)
    obstacle = f"`{given}`" if given else "denoise=True" if is_smoothed else None
    if obstacle or not is_real:
        if has_sigma or relative or robust:
            asked = "`sigma`" if has_sigma else f"noise={noise!r}"
            raise ValueError(
                f"{asked} cannot be used with {obstacle}, which takes its own view of the noise. "
                "Leave one of them out."
                if obstacle
                else f"{asked} needs real numbers, not complex ones or a `type_spec`."
            )
        return None
    if not has_sigma:
        return {"relative": relative, "robust": robust, "absolute": False}
    if relative:
        raise ValueError(
            f"`sigma` gives the size of the noise, so noise={noise!r} cannot. Leave one of them "
            "out; for errors of a known percentage, pass that share of `y` as `sigma`."
        )
    return {"relative": False, "robust": bool(robust), "absolute": True}


def _pickled(argument: str, function: Callable[..., Any]) -> Pickled:
    try:
        return Pickled.of(PythonLoss(function))
    except Exception as error:
        raise ValueError(
            f"`{argument}` runs in the engine's process, so it and all that it refers "
            f"to must be picklable: {error}"
        ) from None
