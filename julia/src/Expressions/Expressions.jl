"x"
module Expressions

export @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Domain, Hardware, InputError, Kernel, Language, Node, Operator
export PARAMETER, SCALAR_WORK, Shortcut, Tree, VARIABLE, Vectorised, argument_spans, bits, builtin, call, constant
export fold, from_plain, guarded, has_value, is_real, numbers, parameter, position_of, real_power, real_sqrt
export record_failure!, shape_hash, span, spliced, to_plain, tree_hash, tree_spans, variable, vector_cos, vector_log
export vector_sin, with_value

include("errors.jl")
include("tree.jl")
include("elementary.jl")
include("guarded_functions.jl")
include("operators.jl")
include("builtins.jl")
include("language.jl")
include("plain.jl")

end
