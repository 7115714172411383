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
    @inbounds for j in reverse(eachindex(b))
        entry = b[j] /= U[j, j]
        for i in 1:(j - 1)
            b[i] -= U[i, j] * entry
        end
    end
    return b
end
