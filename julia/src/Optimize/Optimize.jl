"Fitting the constants of a tree, and making them simple."
module Optimize

using LinearAlgebra: dot
using Random: shuffle!
using ..Expressions: ByLevel, CALL, Coordinates, Language, Node, Tree, VARIABLE, append_floats!, as_parameters, constant
using ..Expressions: constant_places, guarded, has_narrow_floats, has_value, is_by_level, is_exponent, is_named, is_real
using ..Expressions: is_round, level_column, map_scalars, real_sqrt, real_value, rounding_error, span, spliced
using ..Expressions: tree_hash, varies_by_level, with_constants, with_real, with_value
using ..Evaluation: Dependence, Evaluator, LINEAR, Slice, Tape, VARYING, backward!, evaluate_block!, fill_rows!
using ..Evaluation: forward!, jacobian_column, recompute!, root_adjoints, root_values, seek!
using ..Losses: Loss, RelativeLoss, SquaredError, Statistical, SumOfSquares, fitting_loss, gradient_and_curvature
using ..Losses: residual_and_slope
using ..Problems: AnyShape, Dataset, Floor, LARGE_TABLE, Opaque, Predictive, Problem, Regression, Scorer
using ..Problems: as_least_squares, at_own_scales, block_loss, borrowing, excess, has_scalars, hidden_error
using ..Problems: is_well_formed, is_within_rounding, likelihood, loss_of, penalized, predictions, ranking_rows
using ..Problems: row_nats, shared, steepness, subset, table_floor, total_weight, validity, weight_of
using ..Jobs: Deadline, FITTING_ROWS, Job, LEAST_GAIN, NO_DEADLINE, has_passed, is_cut_short, leading_data, oversize
using ..Jobs: prediction_work, score!, value_bytes, with_time_to_finish
import ..Expressions: tree_at
import ..Evaluation: load!
import ..Problems: floor_of, row_count
import ..Jobs: spend!

export Block, EvolutionStrategy, Fitter, LeastSquares, LevelFit, NormalEquations, Sample, Targets, add_block!
export back_substitute!, bfgs, border_offset, changed_value, cholesky!, clear!, converge!, decimal_text, difference_step
export dot_product, each_block, equilibrate!, evaluate_at!, evolution_strategy, fit_and_snap!, fold_constants
export generation!, hill_climb, hold!, immovable, inner_product, inverse_hessian!, inverse_root, inverse_triangle
export is_solved!, is_structural, is_sum_of_squares, kept_sample, least_squares, levenberg_marquardt!, linearize!
export loss_at!, offsets_nats, optimize_constants, optimize_scalars, patience, plain_loss!, random_step
export rescaled_at_times, residual_freedom, roughly_fitted, seed_adjoints!, settle!, sharpness, solve!, with_anchors
export with_fitter, with_level_fit, with_system, within_shape, without_weak_effects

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
