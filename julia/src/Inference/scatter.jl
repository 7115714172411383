# The likelihood of one equation's residuals under each model of the noise. All are densities of the same
# targets, so they can be compared.

"Some rows of a table, with one equation's values on them."
struct Residuals
    y::Vector{Float64}
    predictions::Vector{Float64}
    "Inverse variances, up to a common factor."
    precisions::Vector{Float64}
    constants::Int
    "The share of a target that rounding may account for."
    rounding::Float64
end

"A row's error in units of its noise, and the variance of that noise, each up to one common factor."
@inline standardized(::SquaredError, p::Float64, y::Float64) = y - p, 1.0
@inline standardized(::LogError, p::Float64, y::Float64) = vector_log(y / p), y * y
@inline function standardized(loss::RelativeError, p::Float64, y::Float64)
    variance = p * p + loss.floor^2
    return (y - p) / real_sqrt(variance), variance
end

"Residuals as a loss sees them. An error is infinite where the loss is not defined."
struct Scatter
    residuals::Residuals
    errors::Vector{Float64}
    log_variances::Vector{Float64}
    "The mean square of the predictions, in the units of the errors."
    signal::Float64
end

function Scatter(loss::SumOfSquares, residuals::Residuals)
    (; y, predictions, precisions), signal = residuals, 0.0
    errors, log_variances = similar(y), similar(y)
    @inbounds @simd ivdep for i in eachindex(y)
        error, variance = standardized(loss, predictions[i], y[i])
        errors[i] = ifelse(isfinite(error), error * real_sqrt(precisions[i]), Inf)
        log_variances[i] = ifelse(variance > 0, vector_log(variance / precisions[i]), 0.0)
        signal += precisions[i] * (loss isa LogError ? 1.0 : ifelse(variance > 0, predictions[i]^2 / variance, 0.0))
    end
    return Scatter(residuals, errors, log_variances, signal / length(y))
end

"The least variance of the errors that is more than rounding."
least_variance(scatter::Scatter) = scatter.residuals.rounding^2 * scatter.signal + floatmin(Float64)

"For `rows` with normal errors whose squares sum to `squares`, and for the constants that were fitted to them."
function normal_nats(scatter::Scatter, squares::Float64, rows::Int)
    variance = max(squares / rows, least_variance(scatter))
    return rows / 2 * log(2π * ℯ * variance) + scatter.residuals.constants / 2 * log1p(rows * scatter.signal / variance)
end

"An outlier's error has either sign and is log-uniform, over about this many factors of e."
const OUTLIER_SPAN = 7

"What it costs to name a row as the `k`-th outlier and send its error, less the part of its normal cost that it saves."
function outlier_nats(scatter::Scatter, row::Int, k::Int)
    (; y, predictions) = scatter.residuals
    naming = log((length(y) - k + 1) / k) + log(max(k, 2) / max(k - 1, 1))
    sending = log(2 * OUTLIER_SPAN * abs(y[row] - predictions[row]) + floatmin(Float64))
    return naming + sending - scatter.log_variances[row] / 2
end

"The description length of the targets with none of `suspects` as outliers, with the first, the first two, and so on."
function nats_by_outliers(scatter::Scatter, suspects::Vector{Int})
    (; errors), kept = scatter, copy(scatter.errors)
    kept[suspects] .= 0.0
    # Summed from the smallest, since one gross error would hide all the rest.
    squares = reverse!(cumsum(pushfirst!(abs2.(errors[reverse(suspects)]), dot_product(kept, kept))))
    costs = cumsum(pushfirst!([outlier_nats(scatter, row, k) for (k, row) in enumerate(suspects)], 0.0))
    common = sum(scatter.log_variances) / 2
    nats = [common + costs[k] + normal_nats(scatter, squares[k], length(errors) + 1 - k) for k in eachindex(costs)]
    return replace!(nats, NaN => Inf)
end

"The most outliers, as a share of the rows."
const MOST_OUTLIERS = 0.2

"The standard deviation of normal errors with the median size of these."
robust_deviation(errors::Vector{Float64}) = 1.4826median_of(abs.(errors))

"The least error of an outlier: a little more than the largest that normal noise would give on these rows."
function outlying_error(scatter::Scatter, errors::Vector{Float64}=scatter.errors)
    return (sqrt(2log(length(errors))) + 0.7) * max(robust_deviation(errors), sqrt(least_variance(scatter)))
end

"The rows that might be outliers, from the worst."
function suspects_of(scatter::Scatter)
    (; errors, residuals), rows = scatter, length(scatter.errors)
    bar = outlying_error(scatter)
    suspects = findall(error -> abs(error) > bar, errors)
    most = min(floor(Int, MOST_OUTLIERS * rows), (rows - residuals.constants - 2) ÷ 2)
    return first(suspects[sortperm(-abs.(errors[suspects]))], max(most, 0))
end

"An error is shared if both nearest rows have at least this share of it, and this many deviations."
const SHARED_ERROR, SHARED_DEVIATIONS = 0.1, 2.0

"Errors of up to this many deviations may be the tail of a misfit."
const MILD_DEVIATIONS = 15.0

"""
An equation that takes the first share of the size allowed is likely an approximation. Its errors are its own unless
they pass the second share of their targets.
"""
const CRAMPED_SHARE, SLIGHT_SHARE = 0.85, 0.1

"""
Whether few of these rows have neighbours that are also far off. A wrong value stands alone; a cluster of them
is a feature that the equation has missed.
"""
function stand_alone(problem::Problem, tree::Tree, scatter::Scatter, rows::Vector{Int})
    (; errors), tested = scatter, rows[1:cld(length(rows), 48):end]
    neighbourhood = Neighbourhood(problem, problem.data, tree)
    least = SHARED_DEVIATIONS * robust_deviation(errors)
    is_shared(row, pair) = all(other -> abs(errors[other]) > max(least, SHARED_ERROR * abs(errors[row])), pair)
    4count(splat(is_shared), zip(tested, neighbours(neighbourhood, tested))) <= length(tested) || return false
    # Among many columns no row has close neighbours. The tail of a misfit still keeps to one end of some column.
    is_mild = median_of(abs.(errors[rows])) < MILD_DEVIATIONS * robust_deviation(errors)
    is_cramped = complexity(problem, tree) > CRAMPED_SHARE * problem.rules.maxsize
    (; y, predictions) = scatter.residuals
    is_slight = median_of([abs(1 - predictions[row] / y[row]) for row in rows]) < SLIGHT_SHARE
    return !(is_cramped ? is_mild || is_slight : is_mild && is_lopsided(neighbourhood, rows))
end

"The shares of the targets that lie below each floor that is tried."
const FLOOR_QUANTILES = (0.003, 0.02, 0.07, 0.15, 0.3, 0.5, 0.7, 0.9)

"The relative losses worth trying on these targets. Floors have one digit, so that they seldom change."
function relative_losses(y::Vector{Float64})
    sizes = sort!(filter!(>(0), abs.(y)))
    isempty(sizes) && return RelativeError[]
    floors = [length(sizes) == length(y) ? 0.0 : sizes[1] / 3; [sizes[ceil(Int, q * end)] for q in FLOOR_QUANTILES]]
    return RelativeError.(unique!([parse(Float64, decimal_text(floor, 1)) for floor in floors]))
end
