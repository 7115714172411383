"""The bases of PySR's specs, which scripts name in annotations and in `isinstance`."""

from abc import ABCMeta

from ..run import TensorBoardLoggerSpec
from ..specs import ExpressionSpec, TemplateExpressionSpec


class AbstractExpressionSpec(metaclass=ABCMeta):  # noqa: B024
    """What `expression_spec` takes. For a form of your own, write a `TemplateExpressionSpec`."""


class AbstractLoggerSpec(metaclass=ABCMeta):  # noqa: B024
    """What `logger_spec` takes. For a log of your own, read the file that `use_tracing` writes."""


AbstractExpressionSpec.register(ExpressionSpec)
AbstractExpressionSpec.register(TemplateExpressionSpec)
AbstractLoggerSpec.register(TensorBoardLoggerSpec)
