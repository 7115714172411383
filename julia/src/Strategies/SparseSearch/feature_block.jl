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

"The memory of the random blocks, for each level and for each of the two kinds. There are never fewer than one."
const DICTIONARY_BYTES = 10 * 2^20
const TERM_BYTES = 600

"How many random blocks are in use. The dictionary grows with the search, so that an easy law pays for little."
open_blocks(rows::Int, step::Int) = clamp(DICTIONARY_BYTES ÷ (BLOCK_FEATURES * (8rows + TERM_BYTES)), 4, 4 + 2step)

"Whether the square of a number of this size, and of its inverse, is far from overflow."
is_moderate(size::Float64) = 1e-140 < size < 1e140

function largest_size(values::AbstractVector{Float64})
    size = 0.0
    @simd for x in values
        size = Base.FastMath.max_fast(size, abs(x))
    end
    return size
end
