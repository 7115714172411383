"What the data say of a fitted equation: poles, noise, standard errors and description length."
module Inference

using LinearAlgebra: svd
using Random: Xoshiro
using ..Expressions: @code_str, Coordinates, Language, PARAMETER, POWER_OF, Tree, guarded, has_narrow_floats, has_value
using ..Expressions: is_exponent, is_real, normal_log, real_sqrt, tree_at
using ..Evaluation: Slice, Tape, load!, operator_at, root_values
using ..Losses: SquaredError
using ..Problems: BlackBox, Dataset, Problem, Regression, Scorer, at_own_scales, extreme_rows, mean_square, mean_target
using ..Problems: predictions, random_rows, row_count, shared, weighted_rows
using ..Jobs: Job, NO_DEADLINE
using ..Optimize: Block, Fitter, LeastSquares, converge!, decimal_text, difference_step, each_block, immovable
using ..Optimize: inner_product, kept_sample, plain_loss!, with_fitter, with_system

export POLE_PENALTY, assess, crosses_pole, has_pole, has_residuals

include("poles.jl")
include("noise.jl")
include("covariance.jl")
include("description_length.jl")
include("assessment.jl")

end
