"""An equation as a JAX function of the data and the constants."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp

from ..equations.namespaces import jax_namespace
from ..equations.operators import Formula
from ..equations.program import Program
from ..equations.vocabulary import Vocabulary
from .levels import as_codes, flattened, unflattened
from .symbolic import mapped_functions
from .trainable import Trainable


def to_jax(program: Program, constants: Sequence[Any], vocabulary: Vocabulary) -> dict[str, Any]:
    # PySR's JAX mappings are Python source, such as "jnp.sin".
    scope = {"jax": jax, "jnp": jnp, "jsp": jax.scipy}
    mappings = {
        key: eval(value, scope) if isinstance(value, str) else value
        for key, value in (vocabulary.jax_mappings or {}).items()
    }
    functions = mapped_functions(program, vocabulary, "jax", mappings)
    trainable = Trainable.of(program, constants, vocabulary.dtype)

    def equation(X: Any, parameters: Any) -> Any:
        positions = vocabulary.positions(X.shape)
        xp = jax_namespace(jnp.result_type(X, parameters))
        values = trainable.evaluate(
            xp,
            lambda i: as_codes(jax_namespace(jnp.float32), X[:, positions[i]], i, vocabulary),
            unflattened(parameters, program, vocabulary),
            functions,
            _with_finite_slopes,
            jax.lax.stop_gradient,
        )
        return jnp.broadcast_to(values, X.shape[:1])

    parameters = jnp.asarray(flattened(constants, vocabulary))
    return {"callable": equation, "parameters": parameters}


def _with_finite_slopes(formula: Formula, arguments: list[Any]) -> Any:
    """A rule for forward derivatives, from which JAX derives the reverse ones."""
    guarded = jax.custom_jvp(lambda *given: formula(*given))

    def slope(given: tuple[Any, ...], i: int, direction: complex) -> Any:
        step = jnp.full_like(given[i], direction)
        found = jax.jvp(lambda x: formula(*given[:i], x, *given[i + 1 :]), (given[i],), (step,))[1]
        return jnp.where(jnp.isfinite(found), found, 0)

    @guarded.defjvp
    def derivative(given: tuple[Any, ...], tangents: tuple[Any, ...]) -> tuple[Any, Any]:
        terms = [slope(given, i, 1) * jnp.real(t) for i, t in enumerate(tangents)]
        if jnp.iscomplexobj(given[0]):
            terms += [slope(given, i, 1j) * jnp.imag(t) for i, t in enumerate(tangents)]
        return guarded(*given), sum(terms)

    return guarded(*arguments)
