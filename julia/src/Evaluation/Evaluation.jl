"Running trees over rows, and differentiating real ones."
module Evaluation

using ..Expressions: @code_str, ARITHMETIC_WORK, BUILTIN_OPERATORS, ByLevel, CALL, CONSTANT, Hardware, Kernel, LITERAL
using ..Expressions: Language, Operator, PARAMETER, Shortcut, Tree, VARIABLE, VECTORISED_WORK, Vectorised, first_place
using ..Expressions: guarded, is_named, numbers, real_value, unit_slope, value_for

export BLOCK_ROWS, Dependence, Evaluator, Frame, LINEAR, Slice, Tape, VARYING, backward!, columns_of, evaluate
export evaluate!, evaluate_block!, fill_rows!, forward!, jacobian_column, load!, operator_at, recompute!, root_adjoints
export root_values, run!, run_builtin!, seek!

include("kernels.jl")
include("evaluator.jl")
include("tape.jl")
include("derivatives.jl")

end
