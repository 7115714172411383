"x"
module Problems

using Random: Xoshiro, randperm
using ..Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Domain, Hardware, Language, Node, Operator
using ..Expressions: PARAMETER, Tree, VARIABLE, argument_spans, bits, fold, has_value, record_failure!, span, variable
using ..Evaluation: BLOCK_ROWS, Evaluator, Slice, columns_of, evaluate_block!
import ..Expressions: is_real

export COMPARE, DIMENSIONLESS, Dataset, Dimension, Elementwise, Objective, Problem, RowLoss, Rules, Scorer
export SquaredError, Units, block_loss, borrowing, category_ranks, complexity, dimension_of, excess, extreme_rows
export fits_data, has_narrow_floats, is_consistent, is_exact, is_opaque, is_open, is_well_formed, longest_path
export loss_limits, loss_to_beat, obeys_rules, random_rows, row_count, row_loss, sampled_rows, score, shared, subset
export total_weight, tuned, unified, validity, within_caps

include("units.jl")
include("rules.jl")
include("dataset.jl")
include("losses.jl")
include("rounding.jl")
include("definition.jl")

end
