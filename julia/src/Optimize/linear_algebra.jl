# Fits have a dozen unknowns, where LAPACK's cost of entry exceeds that of the work.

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

"Overwrite the upper triangle of the leading `k` by `k` block with U, where UᵀU is that block."
function cholesky!(A::AbstractMatrix{Float64}, k::Int)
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
function solve_cholesky!(b::AbstractVector{Float64}, U::AbstractMatrix{Float64})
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
function back_substitute!(b::AbstractVector{Float64}, R::AbstractMatrix{Float64})
    @inbounds for j in reverse(eachindex(b))
        entry = b[j] /= R[j, j]
        for i in 1:(j - 1)
            b[i] -= R[i, j] * entry
        end
    end
    return b
end

"The inverse of an upper triangle."
function inverse_triangle(U::AbstractMatrix{Float64})
    result = zeros(size(U))
    for j in axes(U, 2)
        result[j, j] = 1.0
        back_substitute!(view(result, 1:j, j), U)
    end
    return result
end
