"""The module from which PySR's scripts import its plugins. Here they have no effect."""

from .options.tuning import (
    AdaptiveMutationWeightsPlugin,
    AdaptiveParsimonyPlugin,
    MutationBurstPlugin,
    SimulatedAnnealingPlugin,
)

__all__ = [
    "AdaptiveMutationWeightsPlugin",
    "AdaptiveParsimonyPlugin",
    "MutationBurstPlugin",
    "SimulatedAnnealingPlugin",
]
