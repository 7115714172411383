"What the data say of a fitted equation: its description length, its noise and its constants' errors."
module Inference

using LinearAlgebra: svd
using Random: Xoshiro, randperm
using ..Expressions: @code_str, ByLevel, CALL, CONSTANT, Coordinates, Node, PARAMETER, POWER_OF, Tree, VARIABLE
using ..Expressions: argument_spans, as_parameters, constant, constant_places, has_narrow_floats, is_by_level
using ..Expressions: is_exponent, is_named, is_real, is_round, level_column, real_sqrt, real_value, rounding_error, span
using ..Expressions: tree_at, tree_spans, varies_by_level, vector_log
using ..Evaluation: Slice, Tape, jacobian_column, load!, operator_at, root_adjoints, root_values
using ..Formulas: COEFFICIENT, COLUMN, Factor, GROUP, OperatorSet, POWER, Program, Slot, Sum, Term, all_factors
using ..Formulas: all_terms, applies, base_key, code_at, compile!, each_factor, formula_of, is_constant, is_free
using ..Formulas: is_wave, settle!, sum_key, used_columns
using ..Losses: BatchLoss, Bernoulli, Deviance, LogError, Poisson, RelativeError, RelativeLoss, SquaredError
using ..Losses: Statistical, SumOfSquares, is_linked, noise_floor
using ..Problems: ALWAYS, BlackBox, Criterion, Dataset, KnownScale, LARGE_TABLE, NEVER, NORMAL_NOISE, Noise, NoisePrior
using ..Problems: PERHAPS, Problem, RANKING_ROWS, Regression, SamplePlan, Scorer, as_floats, at_own_scales, complexity
using ..Problems: effective_rows, excess, extreme_rows, has_categories, is_categorical, is_exact_on_table, is_sampled
using ..Problems: is_template, likelihood, loss_of, mean_loss, mean_square, mean_target, penalized, random_rows
using ..Problems: ranking_rows, real_predictions, replanned, row_count, row_nats, row_share, score, shared, steepness
using ..Problems: subset, table_floor, table_rows, tuned, under, weight_of, whole_levels
using ..Jobs: Job, NO_DEADLINE, spend!
using ..Optimize: Block, Fitter, LeastSquares, LevelFit, NormalEquations, border_offset, cholesky!, clear!, converge!
using ..Optimize: decimal_text, difference_step, dot_product, each_block, equilibrate!, immovable, inner_product
using ..Optimize: inverse_root, is_solved!, kept_sample, offsets_nats, plain_loss!, residual_freedom, roughly_fitted
using ..Optimize: sharpness, with_fitter, with_level_fit, with_system

export Account, Assessment, Bill, OuterTerm, POLE_PENALTY, Prices, SNAPPING_NATS, Study, absorb_rows!, account_under
export account_without_spikes, accounts_of, assess, best_account, column_lengths, conditional_costs, constant_errors
export crosses_pole, description_length, equation_price, fitting_price, form_key, form_price, formula_price!
export formulas_of, has_residuals, lacks_phase, likeliest_slip, linearization, nats_of, operator_set, outer_terms
export precision_price, regression_price, spelling_price, supported_digits, table_noise, trimmed_nats, wildness_price

include("prices.jl")
include("forms.jl")
include("poles.jl")
include("patterns.jl")
include("spikes.jl")
include("resolution.jl")
include("precision.jl")
include("wildness.jl")
include("regression_prior.jl")
include("description_length.jl")
include("scatter.jl")
include("accounts.jl")
include("noise.jl")
include("covariance.jl")
include("assessment.jl")
include("digits.jl")
include("levels.jl")

end
