"How one prediction is compared with its target."
module Losses

using ..Expressions: normal_exp, vector_log

export BatchLoss, Discrepancy, LinkedLoss, LogError, Loss, ReadsWeight, RelativeError, RelativeLoss, SquaredError
export SumOfSquares, gradient_and_curvature, has_slope, is_reweighable, noise_floor, residual_and_slope, saturated
export value

include("losses.jl")
include("relative.jl")

end
