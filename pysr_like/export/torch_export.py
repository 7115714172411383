"""An equation as a PyTorch module."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..equations.namespaces import torch_namespace
from ..equations.program import Program
from ..equations.vocabulary import Vocabulary
from .symbolic import mapped_functions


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
        self.program = program
        self.vocabulary = vocabulary
        self.functions = mapped_functions(
            program, vocabulary, "torch", vocabulary.torch_mappings or {}
        )
        values = torch.from_numpy(np.array(constants, vocabulary.dtype))
        self.constants = torch.nn.Parameter(values)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        positions = self.vocabulary.positions(X.shape)
        keeps_type = X.is_floating_point() and not self.constants.is_complex()
        xp = torch_namespace(X.dtype if keeps_type else self.constants.dtype, X.device)
        values: torch.Tensor = self.program.evaluate(
            xp, lambda i: X[:, positions[i]], self.constants, self.functions
        )
        return values.expand(X.shape[0])

    def extra_repr(self) -> str:
        return self.text
