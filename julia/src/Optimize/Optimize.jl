"x"
module Optimize

using LinearAlgebra: dot
using Random: Xoshiro, shuffle!
using ..Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Hardware, Language, Node, Operator, PARAMETER, Tree
using ..Expressions: VARIABLE, constant, has_value, is_real, numbers, parameter, real_sqrt, span, spliced, tree_hash
using ..Expressions: vector_cos, vector_sin, with_value
using ..Evaluation: Evaluator, Frame, Slice, evaluate_block!, fill_rows!, run!
using ..Problems: Dataset, Elementwise, Problem, RowLoss, Scorer, SquaredError, block_loss, borrowing, extreme_rows
using ..Problems: has_narrow_floats, is_exact, is_opaque, loss_limits, random_rows, row_loss, sampled_rows, shared
using ..Problems: subset, total_weight, validity
using ..Jobs: FEWEST_CASES, Job, case_scorer, has_predictions, is_cut_short, is_one_tree, leading_rows, oversize
using ..Jobs: prediction_work, ranking_rows, rows_scorer, score!, value_bytes, value_hashes
import ..Expressions: guarded
import ..Problems: row_count
import ..Jobs: predictions, spend!

export Coordinates, EvolutionStrategy, FITTING_ROWS, Fitter, MOST_FITTED_ROWS, POLE_PENALTY, Sample, Targets
export back_substitute!, backward!, bfgs, changed_value, covariance!, crosses_pole, dot_product, evolution_strategy
export fit!, fitting_scorer, fold_constants, forward!, generation!, guiding_targets, has_exact, has_pole, has_scalars
export hill_climb, hold!, is_round, jacobian_column, least_squares, load!, map_scalars, optimize_constants, patience
export random_step, ranking_sample, real_value, refined, refitted, rescaled_at_times, residuals, snapped, targets_vary
export tree_at, with_fitter, with_last_bits_changed

include("sample.jl")
include("tape.jl")
include("derivatives.jl")
include("normal_equations.jl")
include("levenberg_marquardt.jl")
include("snapping.jl")
include("poles.jl")
include("coordinates.jl")
include("descent.jl")
include("evolution_strategy.jl")
include("hill_climbing.jl")
include("constants.jl")

end
