"""
A least-squares fit that columns are added to, and that tells for a whole block at once how much
each feature would add to it. Its first column is the residual and the rest are orthonormal.
"""
mutable struct IncrementalQR
    const columns::Matrix{Float64}
    const weighted::Matrix{Float64}
    count::Int
    products::Matrix{Float64}
    const lengths::Vector{Float64}
    const spanned::Vector{Float64}
    "Matrices by size, for reuse: large ones that die young would keep the collector busy."
    const scratch::Dict{NTuple{2,Int},Matrix{Float64}}
end

const MOST_QR_COLUMNS = 32

function IncrementalQR(rows::Int)
    return IncrementalQR(zeros(rows, MOST_QR_COLUMNS), zeros(rows, MOST_QR_COLUMNS), 1, zeros(0, 0), [], [], Dict())
end

"A matrix that lasts until the next request for one of its size."
scratch(qr::IncrementalQR, size::Vararg{Int,2}) = get!(() -> zeros(size), qr.scratch, size)

residual(qr::IncrementalQR) = view(qr.columns, :, 1)

function start_fit!(qr::IncrementalQR, target)
    qr.count = 1
    @simd ivdep for i in axes(qr.columns, 1)
        @inbounds qr.columns[i, 1] = target[i]
    end
    return qr
end

@inline function column_product(A::Matrix{Float64}, a::Int, b::Int)
    total = 0.0
    @simd for i in axes(A, 1)
        @inbounds total = muladd(A[i, a], A[i, b], total)
    end
    return total
end

@inline function subtract_column!(A::Matrix{Float64}, from::Int, amount::Float64, other::Int)
    @simd ivdep for i in axes(A, 1)
        @inbounds A[i, from] = muladd(-amount, A[i, other], A[i, from])
    end
end

"Add a column by modified Gram–Schmidt. False if the fit already spans it."
function add_column!(qr::IncrementalQR, values)
    A, new = qr.columns, qr.count + 1
    new <= size(A, 2) || return false
    @simd ivdep for i in axes(A, 1)
        @inbounds A[i, new] = values[i]
    end
    before = column_product(A, new, new)
    for j in 2:(qr.count)
        subtract_column!(A, new, column_product(A, new, j), j)
    end
    after = column_product(A, new, new)
    after > 1e-18 * before && isfinite(after) && after > floatmin(Float64) || return false
    view(A, :, new) .*= 1 / sqrt(after)
    subtract_column!(A, 1, column_product(A, 1, new), new)
    qr.count = new
    return true
end

"""
The product of each row of `features`, times `multiplier`, with each column. Also sets each one's
squared length in `lengths`, and the part of that which the fit already spans in `spanned`.
"""
function project!(qr::IncrementalQR, features::Matrix{Float64}, multiplier::Vector{Float64})
    (; columns, weighted, count, lengths, spanned), (total, rows) = qr, size(features)
    if size(qr.products, 1) < total
        qr.products = zeros(total, MOST_QR_COLUMNS)
    end
    @inbounds for j in 1:count
        @simd ivdep for i in 1:rows
            weighted[i, j] = multiplier[i] * columns[i, j]
        end
    end
    mul!(view(qr.products, 1:total, 1:count), features, view(weighted, :, 1:count))
    sum_squares!(resize!(lengths, total), features, i -> @inbounds(multiplier[i]^2), 1:rows)
    sum_squares!(resize!(spanned, total), qr.products, _ -> 1.0, 2:count)
    return qr.products
end

function sum_squares!(totals::Vector{Float64}, A::Matrix{Float64}, weight::F, columns::UnitRange{Int}) where {F}
    fill!(totals, 0.0)
    for j in columns
        w = weight(j)
        @simd ivdep for f in eachindex(totals)
            @inbounds totals[f] = muladd(w * A[f, j], A[f, j], totals[f])
        end
    end
end
