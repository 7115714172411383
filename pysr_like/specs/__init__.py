"""What a user declares about the equations: their outer form, and the type of their values."""

from .templates import ExpressionSpec, TemplateExpressionSpec
from .type_spec import TypeSpec

__all__ = ["ExpressionSpec", "TemplateExpressionSpec", "TypeSpec"]
