"""An equation as a JAX function of the data and the constants."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from ..equations.namespaces import jax_namespace
from ..equations.program import Program
from ..equations.vocabulary import Vocabulary
from .symbolic import mapped_functions


def to_jax(program: Program, constants: Sequence[Any], vocabulary: Vocabulary) -> dict[str, Any]:
    # PySR's JAX mappings are Python source, such as "jnp.sin".
    scope = {"jax": jax, "jnp": jnp, "jsp": jax.scipy}
    mappings = {
        key: eval(value, scope) if isinstance(value, str) else value
        for key, value in (vocabulary.jax_mappings or {}).items()
    }
    functions = mapped_functions(program, vocabulary, "jax", mappings)

    def equation(X: Any, parameters: Any) -> Any:
        positions = vocabulary.positions(X.shape)
        xp = jax_namespace(jnp.result_type(X, parameters))
        values = program.evaluate(xp, lambda i: X[:, positions[i]], parameters, functions)
        return jnp.broadcast_to(values, X.shape[:1])

    parameters = jnp.asarray(np.array(constants, vocabulary.dtype))
    return {"callable": equation, "parameters": parameters}
