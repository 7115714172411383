"""
A comparison of a prediction with its target. Rows are weighted and averaged. A subtype provides

- `value(loss, prediction, target)`;
- `gradient_and_curvature(loss, prediction, target, weight, least_gap)` for real numbers, through
  which least squares fits it;
- `saturated(loss, target, weight)`: the least that a row can cost, or NaN if that is not known.
"""
abstract type Loss end

@inline value(loss::Loss, prediction, target, weight) = weight * value(loss, prediction, target)

struct SquaredError <: Loss end

@inline value(::SquaredError, prediction::Real, target::Real) = abs2(Float64(prediction) - Float64(target))
@inline value(::SquaredError, prediction::Complex, target::Complex) = abs2(ComplexF64(prediction) - target)
saturated(::SquaredError, _, _) = 0.0

"`f(prediction, target, weight)` for an `f` that is not proportional to the weight, which it may read as data."
struct ReadsWeight{F}
    f::F
end

"A loss that the user wrote, as `f(prediction, target)` or a `ReadsWeight`."
abstract type Elementwise{F} <: Loss end

@inline value(loss::Elementwise, prediction, target) = Float64(loss.f(prediction, target))
@inline function value(loss::Elementwise{<:ReadsWeight}, prediction, target, weight)
    return Float64(loss.f.f(prediction, target, weight))
end
value(loss::Elementwise{<:ReadsWeight}, prediction, target) = value(loss, prediction, target, 1.0)

"Whether a row of weight 2 counts as two rows, so that a sample can stand for the table."
is_reweighable(@nospecialize loss::Loss) = !(loss isa Elementwise{<:ReadsWeight})

"A loss that is least where the prediction is the target: a distance, or the likelihood of a mean."
struct Discrepancy{F} <: Elementwise{F}
    f::F
end

saturated(loss::Discrepancy, target, weight) = value(loss, target, target, weight)

# A likelihood may be undefined at the very edge of its domain, as a rate of zero is.
function saturated(loss::Discrepancy, target::T, weight) where {T<:AbstractFloat}
    at_target = value(loss, target, target, weight)
    return isfinite(at_target) ? at_target : value(loss, target + (target == 1 ? -eps(T) : floatmin(T)), target, weight)
end

# Iteratively reweighted least squares: the parabola with the loss's slope, and its vertex as far
# away as the target is. That majorises robust losses and is Fisher scoring for likelihoods.
@inline function gradient_and_curvature(loss::Discrepancy, p::Float64, y::Float64, weight::Float64, least_gap::Float64)
    gap = max(abs(y - p), least_gap)
    h = max(1e-4 * min(gap, abs(p) + least_gap), 1e-15 * abs(p))
    slope = (value(loss, p + h, y, weight) - value(loss, p - h, y, weight)) / 2h
    return slope, abs(slope) / gap
end

"A loss whose prediction is on another scale than the target: a margin, a logit or a log rate."
struct LinkedLoss{F} <: Elementwise{F}
    f::F
end

saturated(::LinkedLoss, _, _) = NaN

# Newton's method. Where the loss is straight, as a hinge is, the step is about the prediction's own size.
@inline function gradient_and_curvature(loss::LinkedLoss, p::Float64, y::Float64, weight::Float64, ::Float64)
    size = 1 + abs(p)
    h = 1e-4 * size
    above, here, below = value(loss, p + h, y, weight), value(loss, p, y, weight), value(loss, p - h, y, weight)
    slope = (above - below) / 2h
    return slope, max((above - 2here + below) / h^2, abs(slope) / 2size)
end

"Whether moving a prediction changes the loss by degrees, and not only in jumps, as a count of wrong signs does."
has_slope(::Loss, _) = true
function has_slope(loss::LinkedLoss, targets::Vector)
    return any(y -> gradient_and_curvature(loss, 0.5, Float64(y), 1.0, 0.0)[1] != 0, targets)
end

"`f(predictions, dataset)` gives the mean loss of all rows at once, and none of a single row."
struct BatchLoss <: Loss
    f::Any
end

is_reweighable(::BatchLoss) = false
