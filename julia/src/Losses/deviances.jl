# The likelihoods of classes and of counts. Their curvature is Fisher's information, so a fit is Fisher scoring.

"A loss that is a negative log-likelihood of a known scale, and 0 for a perfect prediction."
abstract type Deviance <: Loss end

"A loss whose curvature is that of a likelihood, and so gives the constants their errors."
const Statistical = Union{SumOfSquares,Deviance}

"""
The log loss of a target of 0 or 1, whose log-odds are the prediction. Each row may carry a share `prior` of one
Cauchy prior on the log-odds.
"""
struct Bernoulli <: Deviance
    prior::Float64
end

Bernoulli() = Bernoulli(0.0)

@inline function value(loss::Bernoulli, prediction::Real, target::Real)
    p = Float64(prediction)
    plain = max(p, 0.0) - target * p + vector_log(1 + smaller_odds(p))
    return loss.prior == 0 ? plain : plain + loss.prior * vector_log(1 + p * p)
end

@inline smaller_odds(log_odds::Float64) = normal_exp(-min(abs(log_odds), 700.0))

@inline function gradient_and_curvature(loss::Bernoulli, p::Float64, y::Float64, weight::Float64, ::Float64)
    odds = smaller_odds(p)
    likelier = 1 / (1 + odds)
    slope, pull = ifelse(p > 0, likelier, odds * likelier) - y, 2loss.prior / (1 + p * p)
    # A row that is surely and wrongly predicted has no curvature, and would send a step off without bound.
    return weight * (slope + pull * p), weight * (max(odds * likelier^2, 1e-3 * slope^2) + pull)
end

"The deviance of a count, or of a rate that is weighted by its exposure, from the predicted mean."
struct Poisson <: Deviance end

@inline function value(::Poisson, prediction::Real, target::Real)
    p, y = Float64(prediction), Float64(target)
    return ifelse(y > 0, 2 * (y * vector_log(y / p) - y + p), ifelse(p < 0, NaN, 2p))
end

@inline function gradient_and_curvature(::Poisson, p::Float64, y::Float64, weight::Float64, ::Float64)
    return 2weight * (1 - y / p), 2weight / p
end

"Whether the prediction is on another scale than the target."
is_linked(@nospecialize loss::Loss) = loss isa Union{Bernoulli,LinkedLoss}

saturated(::Deviance, _, _) = 0.0
noise_floor(::Deviance) = Inf

"""
The loss that constants are fitted by, on rows of this total weight. Its prior keeps them finite where classes can be
told apart without fail, and elsewhere moves them by a small part of their errors.
"""
fitting_loss(loss::Loss, ::Float64) = loss
fitting_loss(::Bernoulli, weight::Float64) = Bernoulli(1 / weight)
