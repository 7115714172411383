"How one prediction is compared with its target."
module Losses

using ..Expressions: normal_exp, vector_log

export BatchLoss, Bernoulli, Deviance, Discrepancy, LinkedLoss, LogError, Loss, Poisson, ReadsWeight, RelativeError
export RelativeLoss, SquaredError, Statistical, SumOfSquares, fitting_loss, gradient_and_curvature, has_slope
export is_linked, is_reweighable, noise_floor, residual_and_slope, saturated, value

include("losses.jl")
include("relative.jl")
include("deviances.jl")

end
