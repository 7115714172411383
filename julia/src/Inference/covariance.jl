# Published errors come from a QR factorization, since normal equations would square its condition.

"""
For each of `powers`, the triangle R of `[J | r] = QR` over all rows, with each row first multiplied
by that power of its noise, which grows with the prediction above `floor`. `nothing` if the system is invalid.
"""
function triangles(system::LeastSquares, point::Vector{Float64}, floor::Float64, powers::Vector{Int})
    width = length(point) + 1
    results, rows, factors = [zeros(width, width) for _ in powers], Float64[], Float64[]
    is_valid = each_block(system, point; slopes=true) do block
        resize!(rows, width * block.rows)
        for (R, power) in zip(results, powers)
            noise_powers!(resize!(factors, block.rows), block, floor, power)
            for j in 1:width
                source, copied = j < width ? block.columns[j] : block.residuals, Slice(rows, (j - 1) * block.rows)
                @simd ivdep for i in 1:(block.rows)
                    @inbounds copied[i] = factors[i] * source[i]
                end
            end
            absorb_rows!(R, rows, block.rows)
        end
    end
    return is_valid && all(R -> all(isfinite, R), results) ? results : nothing
end

function noise_powers!(factors::Vector{Float64}, block::Block, floor::Float64, power::Int)
    power == 0 && return fill!(factors, 1.0)
    @simd ivdep for i in eachindex(factors)
        noise = real_sqrt(abs2(block.values[i] / floor) + 1)
        @inbounds factors[i] = power > 0 ? noise : 1 / noise
    end
    return factors
end

"Update a triangle for `count` more rows, stored by columns, by Householder reflections. The rows are used up."
function absorb_rows!(R::Matrix{Float64}, rows::Vector{Float64}, count::Int)
    for j in axes(R, 2)
        column = Slice(rows, (j - 1) * count)
        below = inner_product(column, column, count)
        below > floatmin(Float64) || continue
        diagonal = -copysign(sqrt(R[j, j]^2 + below), R[j, j])
        head, R[j, j] = R[j, j] - diagonal, diagonal
        for k in (j + 1):size(R, 2)
            other = Slice(rows, (k - 1) * count)
            amount = (head * R[j, k] + inner_product(column, other, count)) / (head * diagonal)
            R[j, k] += amount * head
            @simd ivdep for i in 1:count
                other[i] = muladd(amount, column[i], other[i])
            end
        end
    end
    return R
end

column_lengths(R::Matrix{Float64}) = [sqrt(sum(abs2, view(R, :, j))) for j in 1:(size(R, 2) - 1)]

"The share of a constant's direction that may lie where the data say nothing."
const UNSEEN_SHARE = 1e-3

"A least-squares solution for the constants that are `free`."
struct Solution
    "How far each constant is from its best value."
    step::Vector{Float64}
    "The mean squared residual at those values."
    unexplained::Float64
    "The inverse of JᵀJ is `spread * spread'`."
    spread::Matrix{Float64}
    "The constants that others can make up for, as in `a * b * x`, or that have no effect."
    unbounded::BitVector
end

"How many constants, or combinations of them, the data pin down."
rank(solution::Solution) = size(solution.spread, 2)

"Solve by singular values, of which those below `precision` count as zero."
function Solution(R::Matrix{Float64}, free::BitVector, precision::Float64)
    lengths, k = column_lengths(R), length(free)
    used, unbounded = findall(free .& (lengths .> 0)), free .& (lengths .== 0)
    isempty(used) && return Solution(zeros(k), sum(abs2, R[:, end]), zeros(k, 0), unbounded)
    (; U, S, V) = svd(R[:, used] ./ lengths[used]')
    seen = count(>(precision), S)
    spread = zeros(k, seen)
    spread[used, :] = V[:, 1:seen] ./ S[1:seen]' ./ lengths[used]
    unbounded[used] = vec(sum(abs2, V[:, (seen + 1):end]; dims=2)) .> UNSEEN_SHARE^2
    step = spread * (U[:, 1:seen]' * R[:, end])
    return Solution(step, sum(abs2, R[:, end] - R[:, 1:k] * step), spread, unbounded)
end

"""
A root `C` of the constants' covariance `C * C'`, where a mean weighted square of residuals has the variance
`variance`. For uneven noise, `noisy` is the triangle of the rows times their noise (White's sandwich, 1980). It
leaves out the directions in which the data say nothing.
"""
function covariance_root(solution::Solution, variance::Float64, noisy::Union{Nothing,Matrix{Float64}})
    (; spread) = solution
    return sqrt(variance) .* (noisy === nothing ? spread : spread * (noisy[:, 1:(end - 1)] * spread)')
end
