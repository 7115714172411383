"How one prediction is compared with its target."
module Losses

export BatchLoss, Discrepancy, LinkedLoss, Loss, ReadsWeight, SquaredError, gradient_and_curvature, has_slope
export is_reweighable, saturated, value

include("losses.jl")

end
