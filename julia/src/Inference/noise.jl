# The shape of an equation's residuals. Measurements are often good to a percentage: taken as even
# noise, the few largest rows then seem to justify extra terms, and errors come out too small.

"Where noise may stop shrinking with the prediction, in multiples of the median prediction."
const NOISE_FLOORS = (0.01, 0.1, 1.0, 10.0)

"What it costs, in nats, to name a shape other than even, normal noise."
const SHAPE_COST = 6.0

"Laplace noise of mean size one is as costly to send as normal noise of this size."
const LAPLACE = sqrt(2ℯ / π)

"""
`size` is that of even, normal noise that is as costly to send. If `unit` is finite, a row's noise is
`size * hypot(prediction / unit, floor) / norm`, and those factors have a geometric mean of one.
"""
struct NoiseShape
    size::Float64
    cost::Float64
    unit::Float64
    floor::Float64
    norm::Float64
end

even_noise(size::Float64, cost::Float64=0.0) = NoiseShape(size, cost, Inf, 1.0, 1.0)
is_uneven(shape::NoiseShape) = isfinite(shape.unit)
@inline function row_noise(shape::NoiseShape, value::Float64)
    return real_sqrt(abs2(value / shape.unit) + abs2(shape.floor)) / shape.norm
end

"The shapes that might describe the residuals of `count` numbers: first even and normal, then Laplace, then growing."
function noise_shapes(system::LeastSquares, point::Vector{Float64}, count::Int, median::Float64)
    sums, logs, scaled = zeros(2), zeros(length(NOISE_FLOORS)), zeros(length(NOISE_FLOORS))
    is_valid = each_block(system, point; slopes=false) do block
        sums .+= residual_sums(block)
        for (k, floor) in enumerate(NOISE_FLOORS)
            log_sum, scaled_sum = scaled_sums(block, 1 / median, floor)
            logs[k] += log_sum
            scaled[k] += scaled_sum
        end
    end
    is_valid || return [even_noise(NaN)]
    norms = exp.(logs ./ 2count)
    growing = NoiseShape.(norms .* sqrt.(scaled), SHAPE_COST, median, NOISE_FLOORS, norms)
    return [even_noise(sqrt(sums[1])); even_noise(LAPLACE * sums[2] / sqrt(count), SHAPE_COST); growing]
end

function residual_sums(block::Block)
    squares = sizes = 0.0
    @simd for i in 1:(block.rows)
        squares += abs2(block.residuals[i])
        sizes += abs(block.residuals[i])
    end
    return squares, sizes
end

function scaled_sums(block::Block, inverse_unit::Float64, floor::Float64)
    logs = squares = 0.0
    @simd for i in 1:(block.rows)
        variance = abs2(block.values[i] * inverse_unit) + floor^2
        logs += ifelse(block.root_weights[i] > 0, normal_log(variance), 0.0)
        squares += abs2(block.residuals[i]) / variance
    end
    return logs, squares
end

"The shape that sends the residuals most briefly."
function shortest_shape(shapes::Vector{NoiseShape}, count::Int)
    return argmin(shape -> 0 < shape.size < Inf ? count * log(shape.size) + shape.cost : Inf, shapes)
end

"The least noise that the precision of the targets allows."
function rounding_noise(data::Dataset{T}) where {T<:Number}
    size = sqrt(mean_square(data, zero(T)))
    return 16Float64(eps(real(T))) * (size > 0 ? size : 1.0)
end
