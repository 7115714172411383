"""
A loss as a function of a point of constants, which is near a sum of squares. A subtype has the fields
`equations`, `trial` and `held` (the constants that may not move; empty for none), and provides

- `loss_at!(system, point)`, which may first set the constants for which `is_projected` holds;
- `each_block(f, system, point; slopes)`, which is false if the system is invalid there;
- `spend!(system, work)`, `row_count(system)`, `floor_of(system)` and `is_sum_of_squares(system)`.
"""
abstract type LeastSquares end

is_projected(::LeastSquares, ::Int) = false
is_held(system::LeastSquares, j::Int) = !isempty(system.held) && system.held[j]

"Form the normal equations at the point. False if there are none."
function linearize!(system::LeastSquares, point::Vector{Float64})
    equations = clear!(system.equations, length(point))
    is_valid = each_block(system, point; slopes=true) do block
        add_block!(equations, block)
        spend!(system, forming_work(length(point), block.rows))
    end
    return is_valid && equilibrate!(j -> is_held(system, j), equations)
end

"Damping at the start, and that which only keeps the equations of redundant constants solvable."
const FIRST_DAMPING, LEAST_DAMPING = 1e-7, 1e-14
const MOST_ATTEMPTS = 6

"""
Improve the point by the method of Levenberg (1944) and Marquardt (1963), and return the loss. It
stops once a step gains less than the fraction `tolerance`, or past the deadline after one step.
"""
function levenberg_marquardt!(
    system::LeastSquares, point::Vector{Float64}; iterations::Int, tolerance::Float64, deadline::Deadline=NO_DEADLINE
)
    loss, damping = loss_at!(system, point), FIRST_DAMPING
    for _ in 1:iterations
        isfinite(loss) && !isempty(point) && linearize!(system, point) || break
        tried, damping = damped_step!(system, point, loss, damping, tolerance)
        tried < loss || break
        gain, loss = loss - tried, tried
        copyto!(point, system.trial)
        (gain < tolerance * system.equations.unexplained && damping < 0.1) && break
        has_passed(deadline) && break
        damping = max(damping / 20, LEAST_DAMPING)
    end
    return loss
end

"Raise the damping until a step lowers the loss, leaving that in `system.trial`. Gives its loss, and the damping."
function damped_step!(system::LeastSquares, point::Vector{Float64}, loss::Float64, damping::Float64, tolerance::Float64)
    (; equations), trial = system, resize!(system.trial, length(point))
    for attempt in 1:MOST_ATTEMPTS
        spend!(system, factoring_work(equations))
        if solve!(let damping = damping; j -> is_projected(system, j) ? LEAST_DAMPING : damping end, equations)
            dot_product(equations.move, equations.gradient) > 0.01tolerance * equations.unexplained || break
            @. trial = point + equations.move * equations.scales
            tried = loss_at!(system, trial)
            tried < loss && return tried, damping
        end
        damping = max(30damping, attempt > 2 ? 1e-3 : 1e-10)
    end
    return Inf, damping
end

"""
The inverse of JᵀJ at a fitted point, or `nothing`. Holding constant `i` a distance `d` from its best
value costs about `d^2 / C[i, i]` of loss, and moves the others by `d * C[:, i] / C[i, i]`.
"""
function inverse_hessian!(system::LeastSquares, point::Vector{Float64})
    (; equations), k = system, length(point)
    linearize!(system, point) && solve!(_ -> 10LEAST_DAMPING, equations) || return nothing
    result, scales = zeros(k, k), equations.scales
    for j in 1:k
        result[j, j] = 1.0
        solve_cholesky!(view(result, :, j), equations.factor)
        @inbounds for i in 1:k
            result[i, j] *= scales[i] * scales[j]
        end
        if scales[j] == 0
            result[j, j] = Inf
        end
    end
    spend!(system, 100 + k^3 + 12k^2)
    return result
end

"Hold constant `i` at `value`, moving the rest as the inverse Hessian says they would, and update it."
function hold!(constants::Vector{Float64}, inverse::Matrix{Float64}, i::Int, value::Float64)
    pivot, distance = inverse[i, i], value - constants[i]
    constants[i] = value
    0 < pivot < Inf || return nothing
    @inbounds for j in eachindex(constants)
        j == i && continue
        ratio = inverse[i, j] / pivot
        constants[j] += distance * ratio
        for m in eachindex(constants)
            inverse[m, j] -= ratio * inverse[m, i]
        end
    end
    inverse[:, i] .= 0.0
    return nothing
end
