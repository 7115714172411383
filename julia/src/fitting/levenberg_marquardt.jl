"A tape with room for the normal equations, whose columns are scaled to unit length."
mutable struct Fitter
    const tape::Tape
    gram::Matrix{Float64}
    factor::Matrix{Float64}
    const gradient::Vector{Float64}
    "One over the length of each column of the Jacobian, or 0 for a constant with no effect."
    const scales::Vector{Float64}
    const move::Vector{Float64}
    const trial::Vector{Float64}
    evaluations::Int
end

Fitter(problem::Problem, sample::Sample) = Fitter(Tape(problem, sample), zeros(0, 0), zeros(0, 0), [], [], [], [], 0)

"Call `f` with a fitter for the sample. Fitters are kept for reuse, since their memory is large."
function with_fitter(f::F, problem::Problem, sample::Sample) where {F}
    idle = shared(() -> IdDict{Sample,Vector{Fitter}}(), problem, :fitters)::IdDict{Sample,Vector{Fitter}}
    spare = @lock problem.lock isempty(get!(idle, sample, Fitter[])) ? nothing : pop!(idle[sample])
    fitter = spare === nothing ? Fitter(problem, sample) : spare
    fitter.tape.work, fitter.evaluations = 0.0, 0
    result = f(fitter)
    @lock problem.lock push!(idle[sample], fitter)
    return result
end

@inline function inner_product(a::Slice, b::Slice, rows::Int)
    total = 0.0
    @simd for i in 1:rows
        total = muladd(a[i], b[i], total)
    end
    return total
end

"Four inner products with `a`, which share its loads."
@inline function inner_products(a::Slice, b::NTuple{4,Slice}, rows::Int)
    p = q = r = s = 0.0
    @simd for i in 1:rows
        x = a[i]
        p, q, r, s = muladd(x, b[1][i], p), muladd(x, b[2][i], q), muladd(x, b[3][i], r), muladd(x, b[4][i], s)
    end
    return (p, q, r, s)
end

"After `forward!`, form the normal equations. False if they cannot be formed."
function normal_equations!(fitter::Fitter)
    (; tape, gradient, scales) = fitter
    k = length(tape.free)
    backward!(tape) || return false
    if size(fitter.gram, 1) < k + 4
        fitter.gram, fitter.factor = zeros(2k + 4, 2k + 4), zeros(2k + 4, 2k + 4)
    end
    gram = fitter.gram
    resize!(gradient, k), resize!(scales, k)
    @inbounds for j in 1:k
        # The residuals stand in for the columns past the diagonal, which gives the gradient too.
        for first in 1:4:(j + 1)
            others = ntuple(m -> first + m - 1 <= j ? jacobian_column(tape, first + m - 1) : residuals(tape), 4)
            products = inner_products(jacobian_column(tape, j), others, tape.rows)
            for m in 1:4
                gram[first + m - 1, j] = products[m]
            end
        end
        isfinite(gram[j, j]) || return false
        scales[j] = gram[j, j] > floatmin(Float64) ? 1 / sqrt(gram[j, j]) : 0.0
        gradient[j] = gram[j + 1, j] * scales[j]
        for i in 1:(j - 1)
            gram[i, j] = gram[i, j] * scales[i] * scales[j]
        end
        gram[j, j] = 1.0
    end
    tape.work += (k + 4) * k * (1.5 + 0.025tape.rows)
    return true
end

"Factorise the normal equations with `damping` added to their diagonal."
function factorise!(fitter::Fitter, damping::Float64)
    (; gram, factor), k = fitter, length(fitter.gradient)
    @inbounds for j in 1:k
        for i in 1:j
            factor[i, j] = gram[i, j]
        end
        factor[j, j] += damping
    end
    fitter.tape.work += 40 + k * k * (4 + k / 8)
    return cholesky!(factor, k)
end

"""
Improve `constants` for the loaded tree by Levenberg–Marquardt, and return the loss. It stops once a
step gains less than the fraction `tolerance`, and leaves the tape evaluated at the result.
"""
function fit!(fitter::Fitter, constants::Vector{Float64}; iterations::Int, tolerance::Float64)
    (; tape, gradient, scales, move, trial) = fitter
    loss, damping = forward!(tape, constants), 1e-5
    fitter.evaluations += 1
    resize!(move, length(constants)), resize!(trial, length(constants))
    for _ in 1:iterations
        isfinite(loss) && !isempty(constants) && normal_equations!(fitter) || break
        unexplained = inner_product(residuals(tape), residuals(tape), tape.rows)
        tried, at_trial, attempts = Inf, false, 0
        while !(tried < loss) && (attempts += 1) <= 7
            if factorise!(fitter, damping)
                solve_cholesky!(copyto!(move, gradient), fitter.factor)
                dot_product(move, gradient) > 0.01tolerance * unexplained || break
                @. trial = constants + move * scales
                tried, at_trial = forward!(tape, trial), true
                fitter.evaluations += 1
            end
            tried < loss || (damping = max(20damping, attempts > 1 ? 1e-4 : 1e-9))
        end
        if !(tried < loss)
            at_trial && forward!(tape, constants)
            break
        end
        gain, loss = loss - tried, tried
        copyto!(constants, trial)
        gain < tolerance * unexplained && damping < 0.1 && break
        damping = max(damping / 20, 1e-14)
    end
    return loss
end

dot_product(a::Vector{Float64}, b::Vector{Float64}) = inner_product(Slice(a, 0), Slice(b, 0), length(a))

"""
After `fit!`, the inverse of JᵀJ, or `nothing`. Holding constant `i` a distance `d` from its best
value costs about `d^2 / C[i, i]` of loss, and moves the others by `d * C[:, i] / C[i, i]`.
"""
function covariance!(fitter::Fitter)
    normal_equations!(fitter) && factorise!(fitter, 1e-12) || return nothing
    k, scales = length(fitter.scales), fitter.scales
    result = zeros(k, k)
    for j in 1:k
        result[j, j] = 1.0
        solve_cholesky!(view(result, :, j), fitter.factor)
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
