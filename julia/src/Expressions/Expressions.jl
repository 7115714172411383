"Trees, the values and operators that they are made of, and their plain form."
module Expressions

export @code_str, ALIKE, ARITHMETIC_WORK, BUILTIN_OPERATORS, ByLevel, CALL, COMPARES, CONSTANT, Coordinates, Domain
export GATED, Hardware, InputError, Kernel, LITERAL, Language, Node, Operator, PARAMETER, POWER_OF, PRODUCT
export PRODUCT_PLUS, Properties, QUOTIENT, RAISED, SIGNS, Shortcut, Tree, VARIABLE, VECTORISED_WORK, Vectorised
export append_floats!, argument_spans, as_parameters, bits, builtin, call, constant, constant_places, first_place, fold
export from_plain, guarded, has_arithmetic, has_narrow_floats, has_value, is_by_level, is_exponent, is_named, is_real
export is_round, level_column, map_scalars, normal_exp, numbers, parameter, pooled, position_of, real_constant
export real_power, real_sqrt, real_value, rounding_error, scaled, shape_hash, span, spliced, to_plain, tree_at
export tree_hash, tree_spans, unit_slope, value_for, variable, varies_by_level, vector_cos, vector_log, vector_sin
export with_constants, with_real, with_value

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
