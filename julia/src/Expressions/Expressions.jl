"Trees, the values and operators that they are made of, and their plain form."
module Expressions

export @code_str, ALIKE, ARITHMETIC_WORK, BUILTIN_OPERATORS, CALL, COMPARES, CONSTANT, Coordinates, Domain, GATED
export Hardware, InputError, Kernel, Language, Node, Operator, PARAMETER, POWER_OF, PRODUCT, PRODUCT_PLUS, Properties
export QUOTIENT, RAISED, SIGNS, Shortcut, Tree, VARIABLE, VECTORISED_WORK, Vectorised, append_floats!, argument_spans
export bits, builtin, call, constant, fold, from_plain, guarded, has_arithmetic, has_narrow_floats, has_value
export is_exponent, is_real, is_round, map_scalars, normal_exp, numbers, parameter, position_of, real_constant
export real_power, real_sqrt, real_value, rounding_error, scaled, shape_hash, span, spliced, to_plain, tree_at
export tree_hash, tree_spans, unit_slope, variable, vector_cos, vector_log, vector_sin, with_value
export ByLevel, LITERAL, as_parameters, constant_places, first_place, is_by_level, is_named, level_column, literal
export pooled, value_for, varies_by_level, with_real

include("errors.jl")
include("tree.jl")
include("elementary.jl")
include("guarded_functions.jl")
include("operators.jl")
include("builtins.jl")
include("language.jl")
include("coordinates.jl")
include("precision.jl")
include("plain.jl")

end
