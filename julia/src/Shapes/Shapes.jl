"Bounds, trends and known points that an answer must keep: proved by intervals, and felt by the fit."
module Shapes

using Random: Xoshiro, randperm
using ..Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Coordinates, Language, Operator, Tree, VARIABLE
using ..Expressions: builtin, call, constant, fold, is_round, numbers, real_value, rounding_error, tree_at, variable
using ..Evaluation: Slice, Tape, evaluate, forward!, load!
using ..Formulas: APPLIED, COLUMN, Factor, GROUP, OperatorSet, Sum, Term, all_factors, clear_fractions!, clone
using ..Formulas: each_factor, expand!, formula_of, normalize!, scale!, term, tree_of, used_columns
using ..Losses: SquaredError, is_reweighable
using ..Problems: AnyShape, Dataset, Floor, NoisePrior, Problem, Rules, Scorer, Shape, as_floats, borrowing, mean_square
using ..Problems: penalized, real_predictions, score, shared, subsample, total_weight
using ..Jobs: Deadline, Job, NO_DEADLINE, has_exact, has_passed, with_time_to_finish
using ..Optimize: Block, Fitter, LeastSquares, NormalEquations, Sample, immovable, levenberg_marquardt!, linearize!
using ..Optimize: plain_loss!, solve!, with_system
using ..Inference: assess, description_length, operator_set
using ..Search: Conclusion, SearchState, conclude, is_law, new_search, step!
import ..Problems: floor_of, keeps_shape, row_count, shaped_loss, with_anchor_rows
import ..Jobs: spend!
import ..Optimize: each_block, is_sum_of_squares, loss_at!, with_anchors, within_shape
import ..Search: objections

export KnownShape, Requirement, rehearse_shapes, unprovable_operators

include("requirements.jl")
include("intervals.jl")
include("slopes.jl")
include("proof.jl")
include("probes.jl")
include("anchors.jl")
include("refitting.jl")
include("objections.jl")
include("rehearsal.jl")

end
