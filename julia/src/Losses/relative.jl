# Losses for noise that grows with the prediction. A final fit never weighs a row by `1 / y^2`, which favours the
# rows that came out low, and so biases it by twice the squared relative noise.

"""
The square of an error that is relative to the size of the numbers. A subtype provides
`residual_and_slope(loss, prediction, target)`, where the slope is how fast the residual falls as the
prediction rises.
"""
abstract type RelativeLoss <: Loss end

"A loss that Gauss–Newton steps fit as well as they do the squared error."
const SumOfSquares = Union{SquaredError,RelativeLoss}

"The squared logarithm of the ratio, for targets of one sign. It fits the median of log-normal noise."
struct LogError <: RelativeLoss end

@inline residual_and_slope(::LogError, p::Float64, y::Float64) = vector_log(y / p), inv(p)

"""
`(y - p)^2 / cbrt(V(p)^2 * V(y))`, for the variance `V(p) = p^2 + floor^2`. To third order this is Wedderburn's
quasi-deviance (1974), so it fits the mean.
"""
struct RelativeError <: RelativeLoss
    floor::Float64
end

@inline function residual_and_slope(loss::RelativeError, p::Float64, y::Float64)
    variance = p * p + loss.floor^2
    # The last term keeps a prediction whose square overflows from passing for right.
    scale = normal_exp(-vector_log(variance) / 3 - vector_log(y * y + loss.floor^2) / 6) + 0 * variance
    return (y - p) * scale, scale * (1 + 2 / 3 * p * (y - p) / variance)
end

@inline value(loss::RelativeLoss, p::Real, y::Real) = abs2(residual_and_slope(loss, Float64(p), Float64(y))[1])
saturated(::RelativeLoss, _, _) = 0.0

@inline function gradient_and_curvature(loss::RelativeLoss, p::Float64, y::Float64, weight::Float64, ::Float64)
    residual, slope = residual_and_slope(loss, p, y)
    return -2weight * residual * slope, 2weight * slope^2
end

"The size of prediction below which the noise stops shrinking."
noise_floor(::SquaredError) = Inf
noise_floor(::LogError) = 0.0
noise_floor(loss::RelativeError) = loss.floor
