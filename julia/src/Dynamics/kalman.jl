"""
A Kalman filter and smoother for deviations from a course. The first components are measured, and the last are
disturbed. The mean is carried as columns: one for the effect of each unknown constant, and a last for the rest
(de Jong, 1991). The last index of each array is the node.
"""
mutable struct Kalman
    const recording::Recording
    columns::Int
    "`[j, i]` is the slope of component `i` in component `j` of the node before."
    const transitions::Array{Float64,3}
    "By column and component: what the step to the node adds to the mean. Filtering makes it the predicted mean."
    means::Array{Float64,3}
    "By state: the value less the course; its variance; and that of the disturbance on the step to the node."
    const misses::Matrix{Float64}
    const noises::Matrix{Float64}
    const disturbances::Matrix{Float64}
    # From the filter
    const covariances::Array{Float64,3}
    const gains::Array{Float64,3}
    "One over each innovation's standard deviation, or 0 for a blank."
    const scales::Matrix{Float64}
    "Standardized, by columns: the last holds the innovations, and the others their slopes."
    const innovations::Vector{Float64}
    "Each state's negative log-likelihood."
    const nats::Vector{Float64}
    # From the smoother: the most probable deviations; and the likelihood's slope and curvature in each value and
    # in each disturbance.
    const shifts::Matrix{Float64}
    const value_slopes::Matrix{Float64}
    const value_curvatures::Matrix{Float64}
    const disturbance_slopes::Matrix{Float64}
    const disturbance_curvatures::Matrix{Float64}
end

function Kalman(recording::Recording)
    width, states, nodes = dimension(recording), state_count(recording), node_count(recording)
    square() = zeros(width, width, nodes)
    by_state() = zeros(states, nodes)
    return Kalman(
        recording, 0, square(), zeros(0, width, nodes), by_state(), by_state(), by_state(), square(),
        zeros(width, states, nodes), by_state(), Float64[], zeros(states), zeros(width, nodes), by_state(), by_state(),
        by_state(), by_state(),
    )
end

function reserve!(kalman::Kalman, columns::Int)
    if size(kalman.means, 1) < columns
        kalman.means = zeros(columns + 4, size(kalman.shifts)...)
    end
    kalman.columns = columns
    resize!(kalman.innovations, columns * length(kalman.misses))
    return kalman
end

innovation_column(kalman::Kalman, column::Int) = Slice(kalman.innovations, (column - 1) * length(kalman.misses))

"The innovations as rows of a least-squares problem in the constants."
function innovation_block(kalman::Kalman)
    residuals = innovation_column(kalman, kalman.columns)
    slopes = Slice{Float64}[innovation_column(kalman, column) for column in 1:(kalman.columns - 1)]
    return Block(length(kalman.misses), residuals, residuals, residuals, slopes)
end

function filtering_work(kalman::Kalman)
    width, nodes = size(kalman.shifts)
    return nodes * width * (20 + 1.2width^2 + 0.5width * kalman.columns)
end

"Call `f` with the dimension, as a constant if it is small, so that its loops are unrolled."
@inline function with_dimension(f::F, kalman::Kalman) where {F}
    width = dimension(kalman.recording)
    return width == 1 ? f(Val(1)) : width == 2 ? f(Val(2)) : width == 3 ? f(Val(3)) : f(width)
end
unwrapped(::Val{N}) where {N} = N
unwrapped(n::Int) = n

"A piece's first state is this many times less certain than its measurement. More would cost too many digits."
const OPENING_RATIO = 1e7

"Begin a piece from states that are as good as unknown, and charge each for the choice among its spread."
function open_piece!(kalman::Kalman, covariance::Matrix{Float64}, node::Int)
    (; recording, noises, nats), states = kalman, state_count(kalman.recording)
    fill!(covariance, 0.0)
    fill!(view(kalman.means, :, :, node), 0.0)
    for i in axes(covariance, 1)
        level, state = divrem(i - 1, states) .+ (0, 1)
        share = min(OPENING_RATIO * noises[state, node] / recording.spreads[state]^2, 100.0)
        covariance[i, i] = share * (recording.spreads[state] / recording.steps[node]^level)^2
        nats[state] -= log(share) / 2
    end
end

filter_nodes!(kalman::Kalman) = with_dimension(width -> filter_nodes!(kalman, width), kalman)

function filter_nodes!(kalman::Kalman, known_width)
    (; recording, columns, transitions, means, covariances) = kalman
    width, states = unwrapped(known_width), state_count(recording)
    covariance, product, mean, gaps = zeros(width, width), zeros(width, width), zeros(columns, width), zeros(columns)
    fill!(kalman.nats, 0.0)
    @inbounds for node in 1:node_count(recording)
        if is_first(recording, node)
            open_piece!(kalman, covariance, node)
        else
            for i in 1:width, j in 1:width
                slope = transitions[j, i, node]
                @simd ivdep for column in 1:columns
                    means[column, i, node] += slope * mean[column, j]
                end
            end
            sandwich!((j, i) -> @inbounds(transitions[j, i, node]), covariance, product, known_width)
            for state in 1:states
                i = width - states + state
                covariance[i, i] += kalman.disturbances[state, node]
            end
        end
        for i in 1:width
            foreach(j -> @inbounds(covariances[j, i, node] = covariance[j, i]), 1:width)
            @simd ivdep for column in 1:columns
                mean[column, i] = means[column, i, node]
            end
        end
        for state in 1:states
            observe!(kalman, covariance, mean, gaps, state, node, known_width)
        end
    end
    return kalman
end

"Overwrite the symmetric `S` with `AᵀSA`, given the entries `A(row, column)`."
@inline function sandwich!(A::F, S::Matrix{Float64}, product::Matrix{Float64}, known_width) where {F}
    width = unwrapped(known_width)
    @inbounds for i in 1:width, l in 1:width
        total = 0.0
        @simd for j in 1:width
            total = muladd(S[j, l], A(j, i), total)
        end
        product[l, i] = total
    end
    @inbounds for i in 1:width, j in 1:i
        total = 0.0
        @simd for l in 1:width
            total = muladd(A(l, j), product[l, i], total)
        end
        S[j, i] = S[i, j] = total
    end
end

@inline function observe!(kalman::Kalman, covariance, mean, gaps, state::Int, node::Int, known_width)
    (; columns, gains, innovations), width, rows = kalman, unwrapped(known_width), length(kalman.misses)
    @inbounds begin
        row, miss, noise = state + (node - 1) * size(gains, 2), kalman.misses[state, node], kalman.noises[state, node]
        variance = max(covariance[state, state], 0.0) + noise
        scale = kalman.scales[state, node] = isnan(miss) ? 0.0 : 1 / real_sqrt(variance)
        for column in 1:columns
            gaps[column] = mean[column, state]
            innovations[row + (column - 1) * rows] = scale * gaps[column]
        end
        isnan(miss) && return nothing
        gaps[columns] -= miss
        innovation = innovations[row + (columns - 1) * rows] = -scale * gaps[columns]
        kalman.nats[state] += (vector_log(variance) + innovation^2) / 2
        for i in 1:width
            gain = gains[i, state, node] = covariance[i, state] * scale^2
            @simd ivdep for column in 1:columns
                mean[column, i] -= gain * gaps[column]
            end
        end
        for i in 1:width, j in 1:width
            covariance[j, i] -= gains[j, state, node] * gains[i, state, node] * variance
        end
        # Written so, nothing cancels where the measurement is far finer than the prediction.
        for i in 1:width
            covariance[i, state] = covariance[state, i] = gains[i, state, node] * noise
        end
    end
    return nothing
end

"Smooth a filtered recording, with its constants moved by `move` (Durbin and Koopman, 2012, section 6.4)."
smooth!(kalman::Kalman, move::Vector{Float64}) = with_dimension(width -> smooth!(kalman, move, width), kalman)

function smooth!(kalman::Kalman, move::Vector{Float64}, known_width)
    (; recording, columns, transitions, means, covariances) = kalman
    width, states = unwrapped(known_width), state_count(recording)
    slope, spare, curvature, product = zeros(width), zeros(width), zeros(width, width), zeros(width, width)
    @inbounds for node in node_count(recording):-1:1
        for state in states:-1:1
            unobserve!(kalman, slope, curvature, spare, move, state, node, known_width)
        end
        for i in 1:width
            shift, pulled = means[columns, i, node], 0.0
            for column in eachindex(move)
                shift += means[column, i, node] * move[column]
            end
            for j in 1:width
                shift += covariances[j, i, node] * slope[j]
                pulled += transitions[i, j, node] * slope[j]
            end
            kalman.shifts[i, node], spare[i] = shift, pulled
        end
        for state in 1:states
            i = width - states + state
            kalman.disturbance_slopes[state, node] = slope[i]
            kalman.disturbance_curvatures[state, node] = curvature[i, i]
        end
        if is_first(recording, node)
            fill!(slope, 0.0), fill!(curvature, 0.0)
        else
            slope, spare = spare, slope
            sandwich!((j, i) -> @inbounds(transitions[i, j, node]), curvature, product, known_width)
        end
    end
    return kalman
end

"Carry the slope and curvature in the components back across one measurement."
@inline function unobserve!(kalman::Kalman, slope, curvature, spare, move, state::Int, node::Int, known_width)
    (; columns, gains, innovations), width, rows = kalman, unwrapped(known_width), length(kalman.misses)
    @inbounds begin
        row, scale = state + (node - 1) * size(gains, 2), kalman.scales[state, node]
        kalman.value_slopes[state, node] = kalman.value_curvatures[state, node] = 0.0
        scale == 0 && return nothing
        innovation = innovations[row + (columns - 1) * rows]
        for column in eachindex(move)
            innovation -= innovations[row + (column - 1) * rows] * move[column]
        end
        own_slope, own_curvature = innovation * scale, scale^2
        for i in 1:width
            total = 0.0
            for j in 1:width
                total = muladd(curvature[j, i], gains[j, state, node], total)
            end
            spare[i] = total
            own_slope -= gains[i, state, node] * slope[i]
            own_curvature += gains[i, state, node] * total
        end
        for i in 1:width
            curvature[i, state] -= spare[i]
            curvature[state, i] -= spare[i]
        end
        slope[state] += own_slope
        curvature[state, state] += own_curvature
        kalman.value_slopes[state, node], kalman.value_curvatures[state, node] = own_slope, own_curvature
    end
    return nothing
end
