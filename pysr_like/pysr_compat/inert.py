"""PySR's options that steer only its own algorithm or backend. Here they do nothing."""

import warnings
from dataclasses import dataclass, fields, make_dataclass
from typing import Any


@dataclass(kw_only=True, eq=False, repr=False)
class InertOptions:
    # Evolution
    population_size: int = 27
    use_frequency: bool = True
    use_frequency_in_tournament: bool = True
    adaptive_parsimony_scaling: float = 1040.0
    warmup_maxsize_by: float | None = None
    annealing: bool = True
    alpha: float = 3.17
    tournament_selection_n: int = 15
    tournament_selection_p: float = 0.982
    migration: bool = True
    hof_migration: bool = True
    topn: int = 12
    fraction_replaced: float = 0.00036
    fraction_replaced_hof: float = 0.0614
    fraction_replaced_guesses: float = 0.001
    crossover_probability: float = 0.2
    skip_mutation_failures: bool = True
    should_simplify: bool = True
    fast_cycle: bool = False
    mutations: Any = None
    default_mutations: Any = None
    plugins: Any = None
    default_plugins: Any = None
    weight_add_node: float | None = None
    weight_insert_node: float | None = None
    weight_delete_node: float | None = None
    weight_do_nothing: float | None = None
    weight_mutate_constant: float | None = None
    weight_mutate_operator: float | None = None
    weight_mutate_feature: float | None = None
    weight_swap_operands: float | None = None
    weight_rotate_tree: float | None = None
    weight_randomize: float | None = None
    weight_simplify: float | None = None
    weight_optimize: float | None = None
    weight_backsolve: float | None = None
    # Constants
    optimizer_algorithm: str = "BFGS"
    optimizer_nrestarts: int = 2
    optimizer_iterations: int = 8
    optimizer_f_calls_limit: int | None = None
    optimize_probability: float = 0.14
    perturbation_factor: float = 0.129
    probability_negate_constant: float = 0.00743
    # Units are a hard constraint here, which no penalty can make stricter.
    dimensional_constraint_penalty: float | None = None
    # Backend
    turbo: bool = False
    bumper: bool = False
    autodiff_backend: str | None = None
    heap_size_hint_in_bytes: int | None = None
    worker_timeout: float | None = None
    worker_imports: list[str] | None = None
    update_verbosity: int | None = None
    input_stream: str | None = None
    tempdir: str | None = None
    delete_tempfiles: bool = True
    update: bool = False


class NoEffectWarning(UserWarning):
    """An option was given that steers only PySR's own algorithm."""


def notice_inert(options: InertOptions) -> None:
    given = [f.name for f in fields(InertOptions) if getattr(options, f.name) != f.default]
    if given:
        warnings.warn(
            f"These options only steer PySR's algorithm, and have no effect: {', '.join(given)}.",
            NoEffectWarning,
            stacklevel=4,
        )


class AbstractMutation:
    """The base of the keys of `mutations`."""


class AbstractPlugin:
    """The base of the items of `plugins`."""


def _inert_class(name: str, field_names: str = "") -> type:
    """One of the classes that scripts build `mutations` and `plugins` from."""
    base = AbstractPlugin if name.endswith("Plugin") else AbstractMutation
    optional = [(field, Any, None) for field in field_names.split()]
    made = make_dataclass(name, optional, bases=(base,), frozen=True)
    made.__module__ = __name__
    return made


OperatorMutation = _inert_class("OperatorMutation")
FeatureMutation = _inert_class("FeatureMutation")
SwapOperandsMutation = _inert_class("SwapOperandsMutation")
AddNodeMutation = _inert_class("AddNodeMutation")
InsertNodeMutation = _inert_class("InsertNodeMutation")
DeleteNodeMutation = _inert_class("DeleteNodeMutation")
RotateTreeMutation = _inert_class("RotateTreeMutation")
SimplifyMutation = _inert_class("SimplifyMutation")
RandomizeMutation = _inert_class("RandomizeMutation")
OptimizeMutation = _inert_class("OptimizeMutation")
DoNothingMutation = _inert_class("DoNothingMutation")
ConstantMutation = _inert_class("ConstantMutation", "perturbation_factor probability_negate")
BacksolveMutation = _inert_class(
    "BacksolveMutation", "max_library_size max_terms min_improvement node_attempts"
)
SimulatedAnnealingPlugin = _inert_class("SimulatedAnnealingPlugin", "alpha")
AdaptiveParsimonyPlugin = _inert_class("AdaptiveParsimonyPlugin", "tournament mutation_acceptance")
AdaptiveMutationWeightsPlugin = _inert_class(
    "AdaptiveMutationWeightsPlugin", "smoothing floor reward"
)
MutationBurstPlugin = _inert_class(
    "MutationBurstPlugin", "retry_attempts compound_probability compound_max_steps"
)
