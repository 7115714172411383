"A tape, with room for the equations of a step in all its constants and in its linear ones."
mutable struct Fitter
    const tape::Tape
    const all::NormalEquations
    const linear::NormalEquations
    const trial::Vector{Float64}
    evaluations::Int
end

Fitter(problem::Problem, sample::Sample) = Fitter(Tape(problem, sample), NormalEquations(), NormalEquations(), [], 0)

"Call `f` with a fitter for the sample."
function with_fitter(f::F, problem::Problem, sample::Sample) where {F}
    return borrowing(() -> Fitter(problem, sample), Fitter, problem, sample) do fitter
        fitter.tape.work, fitter.evaluations = 0.0, 0
        return f(fitter)
    end
end

"Damping that only keeps the equations of redundant constants solvable."
const LEAST_DAMPING = 1e-14

projects(tape::Tape) = tape.sample.loss isa SquaredError && !isempty(tape.linear)

"""
The loss at `constants`, once the linear ones among them have been set to their best values. This is
variable projection (Golub and Pereyra), which lets the others take long steps along curved valleys.
"""
function projected_loss!(fitter::Fitter, constants::Vector{Float64})
    (; tape, linear) = fitter
    fitter.evaluations += 1
    loss = forward!(tape, constants)
    isfinite(loss) && projects(tape) && backward!(tape, LINEAR) || return loss
    form!(linear, tape, tape.linear) && solve!(_ -> LEAST_DAMPING, linear) || return loss
    for (j, k) in enumerate(tape.linear)
        constants[k] += linear.move[j] * linear.scales[j]
    end
    return forward!(tape, constants, LINEAR)
end

linearized!(fitter::Fitter) = backward!(fitter.tape) && form!(fitter.all, fitter.tape, eachindex(fitter.tape.free))

"""
Improve `constants` for the loaded tree by Levenberg–Marquardt, and return the loss. It stops once a
step gains less than the fraction `tolerance`, and leaves the tape evaluated at the result.
"""
function fit!(fitter::Fitter, constants::Vector{Float64}; iterations::Int, tolerance::Float64)
    (; tape, trial), (; gradient, scales, move) = fitter, fitter.all
    loss, damping = projected_loss!(fitter, constants), 1e-7
    resize!(trial, length(constants))
    is_projected(j) = projects(tape) && tape.instructions[tape.free[j]].dependence == LINEAR
    for _ in 1:iterations
        isfinite(loss) && !isempty(constants) && linearized!(fitter) || break
        unexplained = inner_product(residuals(tape), residuals(tape), tape.rows)
        tried, at_trial, attempts = Inf, false, 0
        while !(tried < loss) && (attempts += 1) <= 6
            tape.work += 40 + 5length(constants)^2
            if solve!(let damping = damping; j -> is_projected(j) ? LEAST_DAMPING : damping end, fitter.all)
                dot_product(move, gradient) > 0.01tolerance * unexplained || break
                @. trial = constants + move * scales
                tried, at_trial = projected_loss!(fitter, trial), true
            end
            tried < loss || (damping = max(30damping, attempts > 2 ? 1e-3 : 1e-10))
        end
        if !(tried < loss)
            at_trial && forward!(tape, constants)
            break
        end
        gain, loss = loss - tried, tried
        copyto!(constants, trial)
        gain < tolerance * unexplained && damping < 0.1 && break
        damping = max(damping / 20, LEAST_DAMPING)
    end
    return loss
end

"""
After `fit!`, the inverse of JᵀJ, or `nothing`. Holding constant `i` a distance `d` from its best
value costs about `d^2 / C[i, i]` of loss, and moves the others by `d * C[:, i] / C[i, i]`.
"""
function covariance!(fitter::Fitter)
    linearized!(fitter) && solve!(_ -> 1e-13, fitter.all) || return nothing
    k, scales = length(fitter.all.scales), fitter.all.scales
    result = zeros(k, k)
    for j in 1:k
        result[j, j] = 1.0
        solve_cholesky!(view(result, :, j), fitter.all.factor)
        @inbounds for i in 1:k
            result[i, j] *= scales[i] * scales[j]
        end
        scales[j] == 0 && (result[j, j] = Inf)
    end
    fitter.tape.work += 100 + k^3 + 12k^2
    return result
end

"Hold constant `i` at `value`, moving the rest as `covariance` says they would, and update it."
function hold!(constants::Vector{Float64}, covariance::Matrix{Float64}, i::Int, value::Float64)
    pivot, distance = covariance[i, i], value - constants[i]
    constants[i] = value
    0 < pivot < Inf || return nothing
    @inbounds for j in eachindex(constants)
        j == i && continue
        ratio = covariance[i, j] / pivot
        constants[j] += distance * ratio
        for m in eachindex(constants)
            covariance[m, j] -= ratio * covariance[m, i]
        end
    end
    covariance[:, i] .= 0.0
    return nothing
end

"Charge the job for what a fitter has done since it was last charged."
function spend!(job::Job, fitter::Fitter)
    # A tape counts arithmetic. Cache misses and bookkeeping take as long again.
    spend!(job, 2fitter.tape.work, fitter.evaluations)
    fitter.tape.work, fitter.evaluations = 0.0, 0
    return nothing
end

has_exact(job::Job) = !isempty(job.archive) && is_exact(job.problem, job.archive[end].loss)
