"x"
module Evaluation

using ..Expressions: BUILTIN_OPERATORS, CALL, Hardware, Kernel, Language, Operator, Shortcut, Tree, VARIABLE
using ..Expressions: Vectorised, record_failure!

export BLOCK_ROWS, Evaluator, Frame, Slice, columns_of, evaluate, evaluate!, evaluate_block!, fill_rows!, run!
export run_builtin!

include("kernels.jl")
include("evaluator.jl")

end
