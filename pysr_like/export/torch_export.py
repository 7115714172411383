"""An equation as a PyTorch module."""

from collections.abc import Sequence
from typing import Any

import torch

from ..equations.namespaces import torch_namespace
from ..equations.operators import Formula
from ..equations.program import Program
from ..equations.vocabulary import Vocabulary
from .levels import as_codes, flattened, unflattened
from .symbolic import mapped_functions
from .trainable import Trainable


class EquationModule(torch.nn.Module):
    """Maps a tensor of rows by columns to one value a row. ``constants`` can be trained.

    It computes in the floating-point type of its input.
    """

    def __init__(
        self,
        text: str,
        program: Program,
        constants: Sequence[Any],
        vocabulary: Vocabulary,
    ):
        super().__init__()
        self.text = text
        self.trainable = Trainable.of(program, constants, vocabulary.dtype)
        self.vocabulary = vocabulary
        self.functions = mapped_functions(
            program, vocabulary, "torch", vocabulary.torch_mappings or {}
        )
        values = torch.from_numpy(flattened(constants, vocabulary))
        self.constants = torch.nn.Parameter(values)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        positions = self.vocabulary.positions(X.shape)
        keeps_type = X.is_floating_point() and not self.constants.is_complex()
        xp = torch_namespace(X.dtype if keeps_type else self.constants.dtype, X.device)
        single = torch_namespace(torch.float32, X.device)
        values: torch.Tensor = self.trainable.evaluate(
            xp,
            lambda i: as_codes(single, X[:, positions[i]], i, self.vocabulary),
            unflattened(self.constants, self.trainable.program, self.vocabulary),
            self.functions,
            _with_finite_slopes,
            torch.detach,
        )
        return values.expand(X.shape[0])

    def extra_repr(self) -> str:
        return self.text

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "program" in state:  # The layout of earlier pickles.
            self.trainable = Trainable.of(
                self.program, self.constants.tolist(), self.vocabulary.dtype
            )


def _with_finite_slopes(formula: Formula, arguments: list[torch.Tensor]) -> Any:
    # In a view of its own, a constant has a gradient for each row, before they are summed.
    views = [argument.view_as(argument) for argument in torch.broadcast_tensors(*arguments)]
    for view in views:
        if view.requires_grad:
            view.register_hook(_finite)
    return formula(*views)


def _finite(gradient: torch.Tensor | None) -> torch.Tensor | None:
    return None if gradient is None else torch.where(gradient.isfinite(), gradient, 0)
