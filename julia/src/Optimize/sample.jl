"Rows that constants are fitted to, in double precision whatever the user's."
mutable struct Sample # so that it hashes by identity
    const data::Dataset{Float64}
    const loss::RowLoss
    "For squared error, the roots of the weights, scaled so that the loss is a plain sum of squares."
    const root_weights::Vector{Float64}
    "The loss at or below which a fit to these rows is exact."
    const exact_loss::Float64
    const perfect_loss::Float64
end

function Sample(problem::Problem, source::Dataset, loss::RowLoss)
    data = Dataset{Float64}(source.columns, source.y, source.weights, nothing)
    weights = something(data.weights, ones(row_count(data)))
    perfect, rounding = loss_limits(problem.language, source, loss, problem.nonnegative)::NTuple{2,Float64}
    return Sample(data, loss, sqrt.(weights ./ sum(weights)), perfect + rounding, perfect)
end

row_count(sample::Sample) = row_count(sample.data)

"The ranking rows under the user's loss."
ranking_sample(problem::Problem) = shared(() -> Sample(problem, problem.ranking_data, problem.loss), problem, :judge)::Sample

"About the most rows that constants are fitted to."
const MOST_FITTED_ROWS = 50_000

"The rows of a large table that the front's constants are fitted to."
function final_rows(problem::Problem)
    return shared(problem, :final_rows) do
        rows = sampled_rows(Xoshiro(1), problem.data, MOST_FITTED_ROWS, problem.parameters; each=256)
        subset(problem.data, sort!(rows))
    end::Dataset
end

function final_sample(problem::Problem)
    return shared(() -> Sample(problem, final_rows(problem), problem.loss), problem, :final_sample)::Sample
end

"""
Fill `scales` and `residuals` so that the loss near `predictions` is, up to a constant, the sum of
`(residuals - scales * change)^2`.
"""
function linearize!(scales::Slice, residuals::Slice, ::SquaredError, sample::Sample, predictions::Slice)
    (; root_weights), y = sample, sample.data.y
    @inbounds @simd ivdep for i in eachindex(y)
        scales[i] = root_weights[i]
        residuals[i] = root_weights[i] * (y[i] - predictions[i])
    end
end

# Iteratively reweighted least squares: the parabola with the loss's slope, and its vertex as far
# away as the target is. That majorises robust losses and is Fisher scoring for likelihoods.
function linearize!(scales::Slice, residuals::Slice, loss::Elementwise, sample::Sample, predictions::Slice)
    y, weights = Slice(sample.data.y, 0), sample.data.weights
    at(p, i) = weights === nothing ? row_loss(loss, p, y[i]) : row_loss(loss, p, y[i], @inbounds weights[i])
    return reweight!(at, scales, residuals, predictions, y, row_count(sample), total_weight(sample.data))
end

function reweight!(
    at::F, scales::Slice, residuals::Slice, predictions::Slice, y::Slice, rows::Int, total::Float64
) where {F}
    gaps = 0.0
    @simd for i in 1:rows
        gaps += abs(y[i] - predictions[i])
    end
    least_gap = 1e-5 * gaps / rows + floatmin(Float64)
    @simd ivdep for i in 1:rows
        p = predictions[i]
        gap = max(abs(y[i] - p), least_gap)
        h = max(1e-4 * min(gap, abs(p) + least_gap), 1e-15 * abs(p))
        slope = (at(p + h, i) - at(p - h, i)) / (2h * total)
        scales[i] = ifelse(isfinite(slope), real_sqrt(abs(slope) / 2gap), 0.0)
        residuals[i] = -copysign(scales[i] * gap, slope)
    end
end
