"""
A least-squares fit that columns are added to, and that tells for a whole page at once how much
each feature would add to it. Its first column is the residual and the rest are orthonormal.
"""
mutable struct Screen
    const columns::Matrix{Float64}
    const weighted::Matrix{Float64}
    count::Int
    products::Matrix{Float64}
    const lengths::Vector{Float64}
    const spanned::Vector{Float64}
    "Matrices by size, for reuse: large ones that die young would keep the collector busy."
    const scratch::Dict{NTuple{2,Int},Matrix{Float64}}
end

const MOST_SCREEN_COLUMNS = 32

function Screen(rows::Int)
    return Screen(zeros(rows, MOST_SCREEN_COLUMNS), zeros(rows, MOST_SCREEN_COLUMNS), 1, zeros(0, 0), [], [], Dict())
end

"A matrix that lasts until the next request for one of its size."
scratch(screen::Screen, size::Vararg{Int,2}) = get!(() -> zeros(size), screen.scratch, size)

residual(screen::Screen) = view(screen.columns, :, 1)

function reset!(screen::Screen, target)
    screen.count = 1
    @simd ivdep for i in axes(screen.columns, 1)
        @inbounds screen.columns[i, 1] = target[i]
    end
    return screen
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
function include!(screen::Screen, values)
    A, new = screen.columns, screen.count + 1
    new <= size(A, 2) || return false
    @simd ivdep for i in axes(A, 1)
        @inbounds A[i, new] = values[i]
    end
    before = column_product(A, new, new)
    for j in 2:(screen.count)
        subtract_column!(A, new, column_product(A, new, j), j)
    end
    after = column_product(A, new, new)
    after > 1e-18 * before && isfinite(after) && after > floatmin(Float64) || return false
    view(A, :, new) .*= 1 / sqrt(after)
    subtract_column!(A, 1, column_product(A, 1, new), new)
    screen.count = new
    return true
end
