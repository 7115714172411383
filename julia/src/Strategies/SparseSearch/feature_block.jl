const BLOCK_FEATURES = 192

"""
Terms with their values on a subsample, one feature a row and each scaled to a largest size of 1.
In a `logarithmic` block the values are `log|term|`, for proposing the term as a factor of any power.
"""
struct FeatureBlock
    terms::Vector{Term}
    values::Matrix{Float64}
    "What each feature's values were divided by."
    sizes::Vector{Float64}
    "Between 0 and 1, and less for a larger term, so that the simpler of two equal fits is chosen."
    priors::Vector{Float64}
    masks::Vector{UInt}
    logarithmic::Bool
end

"Whether the square of a number of this size, and of its inverse, is far from overflow."
is_moderate(size::Float64) = 1e-140 < size < 1e140

function largest_size(values::AbstractVector{Float64})
    size = 0.0
    @simd for x in values
        size = Base.FastMath.max_fast(size, abs(x))
    end
    return size
end
