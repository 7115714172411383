"Least-squares equations for a step in some of a tape's constants, with columns scaled to unit length."
mutable struct NormalEquations
    gram::Matrix{Float64}
    factor::Matrix{Float64}
    const gradient::Vector{Float64}
    "One over the length of each column of the Jacobian, or 0 for a constant with no effect."
    const scales::Vector{Float64}
    "The solution, in the scaled constants."
    const move::Vector{Float64}
end

NormalEquations() = NormalEquations(zeros(0, 0), zeros(0, 0), [], [], [])

@inline function inner_product(a::Slice, b::Slice, rows::Int)
    total = 0.0
    @simd for i in 1:rows
        total = muladd(a[i], b[i], total)
    end
    return total
end

dot_product(a::Vector{Float64}, b::Vector{Float64}) = inner_product(Slice(a, 0), Slice(b, 0), length(a))

"Four inner products with `a`, which share its loads."
@inline function inner_products(a::Slice, b::NTuple{4,Slice}, rows::Int)
    p = q = r = s = 0.0
    @simd for i in 1:rows
        x = a[i]
        p, q, r, s = muladd(x, b[1][i], p), muladd(x, b[2][i], q), muladd(x, b[3][i], r), muladd(x, b[4][i], s)
    end
    return (p, q, r, s)
end

"After `backward!`, form the equations for the constants at `chosen`. False if they are not finite."
function form!(equations::NormalEquations, tape::Tape, chosen::AbstractVector{Int})
    (; gradient, scales), k = equations, length(chosen)
    if size(equations.gram, 1) < k + 4
        equations.gram, equations.factor = zeros(2k + 4, 2k + 4), zeros(2k + 4, 2k + 4)
    end
    gram = equations.gram
    resize!(gradient, k), resize!(scales, k), resize!(equations.move, k)
    @inbounds for j in 1:k
        # The residuals stand in for the columns past the diagonal, which gives the gradient too.
        for start in 0:4:j
            others = ntuple(m -> start + m <= j ? jacobian_column(tape, chosen[start + m]) : residuals(tape), 4)
            products = inner_products(jacobian_column(tape, chosen[j]), others, tape.rows)
            for m in 1:4
                gram[start + m, j] = products[m]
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
    tape.work += (k + 4) * k * (5 + k / 8 + 0.025tape.rows)
    return true
end

"Find `move`, with `damping(j)` added to each diagonal entry. False if that leaves them singular."
function solve!(damping::F, equations::NormalEquations) where {F}
    (; gram, factor, gradient) = equations
    @inbounds for j in eachindex(gradient)
        for i in 1:j
            factor[i, j] = gram[i, j]
        end
        factor[j, j] += damping(j)
    end
    cholesky!(factor, length(gradient)) || return false
    solve_cholesky!(copyto!(equations.move, gradient), factor)
    return true
end

# Fits have a dozen unknowns, where LAPACK's cost of entry exceeds that of the work.

"Overwrite the upper triangle of the leading `k` by `k` block with U, where UᵀU is that block."
function cholesky!(A::Matrix{Float64}, k::Int)
    @inbounds for j in 1:k, i in 1:j
        entry = A[i, j]
        for m in 1:(i - 1)
            entry -= A[m, i] * A[m, j]
        end
        i == j && !(entry > 0) && return false
        A[i, j] = i == j ? sqrt(entry) : entry / A[i, i]
    end
    return true
end

"Overwrite `b` with the solution of UᵀU x = b."
function solve_cholesky!(b::AbstractVector{Float64}, U::Matrix{Float64})
    @inbounds for j in eachindex(b)
        entry = b[j]
        for i in 1:(j - 1)
            entry -= U[i, j] * b[i]
        end
        b[j] = entry / U[j, j]
    end
    return back_substitute!(b, U)
end

"Overwrite `b` with the solution of R x = b, for an upper triangular R."
function back_substitute!(b::AbstractVector{Float64}, R::Matrix{Float64})
    @inbounds for j in reverse(eachindex(b))
        entry = b[j] /= R[j, j]
        for i in 1:(j - 1)
            b[i] -= R[i, j] * entry
        end
    end
    return b
end
