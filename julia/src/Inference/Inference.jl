"What the data say of a fitted equation: its description length, its noise and its constants' errors."
module Inference

using LinearAlgebra: svd
using Random: Xoshiro, randperm
using ..Expressions: @code_str, Coordinates, Node, PARAMETER, POWER_OF, Tree, VARIABLE, constant
using ..Expressions: has_narrow_floats, has_value, is_real, is_round, real_sqrt, rounding_error, tree_at
using ..Expressions: ByLevel, as_parameters, constant_places, is_by_level, is_exponent, is_named, real_value, tree_spans
using ..Expressions: varies_by_level, vector_log
using ..Evaluation: Slice, Tape, jacobian_column, load!, operator_at, root_adjoints, root_values
using ..Formulas: COEFFICIENT, COLUMN, Factor, GROUP, OperatorSet, POWER, Program, Slot, Sum, Term, all_factors
using ..Formulas: all_terms, applies, base_key, code_at, compile!, each_factor, formula_of, is_constant, is_free
using ..Formulas: is_wave, settle!, sum_key, used_columns
using ..Losses: BatchLoss, LinkedLoss, LogError, RelativeError, RelativeLoss, SquaredError, SumOfSquares, noise_floor
using ..Problems: ALWAYS, BlackBox, Dataset, Floor, LARGE_TABLE, NEVER, NORMAL_NOISE, Noise, NoisePrior, PERHAPS
using ..Problems: Problem, RANKING_ROWS, Regression, SamplePlan, Scorer, as_floats, at_own_scales, complexity, excess
using ..Problems: extreme_rows, is_exact_on_table, is_sampled, is_template, loss_of, mean_square, mean_target
using ..Problems: penalized, random_rows, ranking_rows, real_predictions, replanned, row_count, score, shared, subset
using ..Problems: table_floor, total_weight, tuned, under, value_hashes, weight_of, weighted_rows
using ..Problems: KnownScale, effective_rows, has_categories, is_categorical, likelihood, row_nats, steepness, table_rows
using ..Problems: mean_loss, whole_levels
using ..Jobs: Job, NO_DEADLINE, spend!
using ..Optimize: Block, Fitter, LeastSquares, cholesky!, converge!, decimal_text, difference_step, dot_product
using ..Optimize: each_block, immovable, inner_product, kept_sample, linearize!, plain_loss!, roughly_fitted, solve!
using ..Optimize: LevelFit, clear!, equilibrate!, inverse_root, is_solved!, offsets_nats
using ..Optimize: residual_freedom, sharpness, with_fitter, with_level_fit, with_system

export likeliest_slip
export Account, Assessment, Bill, POLE_PENALTY, Prices, SNAPPING_NATS, Study, account_under, account_without_spikes
export accounts_of, assess, best_account, crosses_pole, description_length, equation_price, fitting_price, form_key
export form_price, formula_price!, has_residuals, lacks_phase, nats_of, operator_set, table_noise, trimmed_nats

include("prices.jl")
include("forms.jl")
include("poles.jl")
include("patterns.jl")
include("spikes.jl")
include("resolution.jl")
include("precision.jl")
include("description_length.jl")
include("scatter.jl")
include("accounts.jl")
include("noise.jl")
include("covariance.jl")
include("assessment.jl")
include("digits.jl")
include("levels.jl")

end
