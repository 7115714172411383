"Fitting the constants of a tree, and making them simple."
module Optimize

using LinearAlgebra: dot
using Random: shuffle!
using ..Expressions: CALL, Coordinates, Language, Node, Tree, VARIABLE, append_floats!, constant, guarded
using ..Expressions: has_narrow_floats, has_value, is_exponent, is_real, is_round, map_scalars, real_sqrt
using ..Expressions: ByLevel, as_parameters, constant_places, first_place, is_by_level, is_named, level_column
using ..Expressions: real_value, rounding_error, span, spliced, tree_hash, varies_by_level, with_real, with_value
using ..Evaluation: Dependence, Evaluator, LINEAR, Slice, Tape, VARYING, backward!, evaluate_block!, forward!
using ..Evaluation: fill_rows!, jacobian_column, recompute!, root_adjoints, root_values, seek!
using ..Losses: Loss, RelativeLoss, SquaredError, SumOfSquares, gradient_and_curvature, residual_and_slope
using ..Problems: Dataset, Floor, LARGE_TABLE, Opaque, Predictive, Problem, Regression, Scorer, as_least_squares
using ..Problems: at_own_scales, block_loss, borrowing, excess, has_scalars, hidden_error, is_well_formed
using ..Problems: is_within_rounding, loss_of, predictions, ranking_rows, shared, subset, table_floor, total_weight
using ..Problems: AnyShape, likelihood, penalized, row_nats, steepness, validity, weight_of
using ..Jobs: Deadline, FITTING_ROWS, Job, LEAST_GAIN, NO_DEADLINE, has_passed, is_cut_short, leading_data, oversize
using ..Jobs: prediction_work, score!, value_bytes, with_time_to_finish
import ..Expressions: tree_at
import ..Evaluation: load!
import ..Problems: floor_of, row_count
import ..Jobs: spend!

export Block, EvolutionStrategy, Fitter, LeastSquares, Sample, Targets, back_substitute!, bfgs, changed_value
export cholesky!, converge!, decimal_text, difference_step, dot_product, each_block, evaluate_at!, evolution_strategy
export fold_constants, generation!, hill_climb, hold!, immovable, inner_product, inverse_hessian!, kept_sample
export least_squares, levenberg_marquardt!, linearize!, optimize_constants, patience, plain_loss!, random_step
export rescaled_at_times, roughly_fitted, seed_adjoints!, solve!, with_anchors, with_fitter
export LevelFit, clear!, effective_offsets, equilibrate!, inverse_root, is_solved!, offsets_nats, residual_freedom, sharpness
export is_structural, with_level_fit, with_system, within_shape, without_weak_effects

include("linear_algebra.jl")
include("normal_equations.jl")
include("levenberg_marquardt.jl")
include("fitter.jl")
include("differences.jl")
include("snapping.jl")
include("arrow_equations.jl")
include("level_fit.jl")
include("spreads.jl")
include("bfgs.jl")
include("evolution_strategy.jl")
include("hill_climbing.jl")
include("folding.jl")
include("constants.jl")

end
