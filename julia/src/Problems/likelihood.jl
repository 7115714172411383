"""
How a mean loss becomes a negative log-likelihood of each row, up to a constant. A subtype provides
`row_nats(likelihood, loss)`, its inverse `loss_with(likelihood, nats)`, and its derivative `steepness`.
"""
abstract type Likelihood end

"The size of the noise is whatever the fit leaves. That holds for squares, and nearly for any distance or deviance."
struct UnknownScale <: Likelihood
    perfect::Float64
end

row_nats(likelihood::UnknownScale, loss::Float64) = log(abs(loss - likelihood.perfect) + floatmin(Float64)) / 2
loss_with(likelihood::UnknownScale, nats::Float64) = likelihood.perfect + exp(2nats)
steepness(likelihood::UnknownScale, loss::Float64) = 0.5 / (abs(loss - likelihood.perfect) + floatmin(Float64))

"""
Stated errors lead one to expect this loss. For `doubt` nats a row they may be taken as understated, and a larger
loss then sets its own scale.
"""
struct KnownScale <: Likelihood
    expected::Float64
    doubt::Float64
end

"What it costs in all to doubt the user's errors."
const DOUBTING_NATS = 8.0

function own_scale_nats(likelihood::KnownScale, loss::Float64)
    return (1 + log(max(loss / likelihood.expected, 1))) / 2 + likelihood.doubt
end

row_nats(likelihood::KnownScale, loss::Float64) = min(loss / 2likelihood.expected, own_scale_nats(likelihood, loss))

function loss_with(likelihood::KnownScale, nats::Float64)
    (; expected, doubt) = likelihood
    return expected * (nats <= 0.5 + doubt ? 2nats : max(2nats, exp(2 * (nats - doubt) - 1)))
end

function steepness(likelihood::KnownScale, loss::Float64)
    return 0.5 / (row_nats(likelihood, loss) < own_scale_nats(likelihood, loss) ? likelihood.expected : loss)
end

"The loss is a negative log-likelihood already."
struct GivenLikelihood <: Likelihood end

row_nats(::GivenLikelihood, loss::Float64) = loss
loss_with(::GivenLikelihood, nats::Float64) = nats
steepness(::GivenLikelihood, ::Float64) = 1.0

"A loss is taken for a likelihood if it has no floor, or if it is on a link's scale and its targets are labels."
function likelihood(problem::Problem, floor::Floor=problem.floor)
    (; data), loss = problem, loss_of(problem.criterion)
    has_labels() = shared(() -> length(unique(value_hashes(data.y)::Vector{UInt})) <= 2, problem, :has_labels)::Bool
    (!isfinite(floor.perfect) || (loss isa LinkedLoss && has_labels())) && return GivenLikelihood()
    loss isa Bernoulli && return KnownScale(row_share(problem) / 2, Inf)
    problem.noise.is_absolute || loss isa Poisson || return UnknownScale(floor.perfect)
    return KnownScale(row_share(problem), DOUBTING_NATS / table_rows(problem))
end

"One over the mean weight of a row."
function row_share(problem::Problem)
    return shared(() -> weighted_rows(problem.data) / total_weight(problem.data), problem, :row_share)::Float64
end

"Whether the loss measures a fit to real numbers, which a larger tree can improve by chance."
weighs_evidence(problem::Problem) = problem.floor.fits_noise || loss_of(problem.criterion) isa LinkedLoss

function effective_rows(problem::Problem)
    return shared(() -> observations(problem.criterion, problem.ranking_data), problem, :effective_rows)::Int
end

table_rows(problem::Problem) = shared(() -> observations(problem.criterion, problem.data), problem, :table_rows)::Int

"The loss that is less likely than `loss` by so many nats, on the ranking rows."
function worsened(problem::Problem, loss::Float64, nats::Float64)
    measure = likelihood(problem)
    return loss_with(measure, row_nats(measure, loss) + nats / effective_rows(problem))
end
