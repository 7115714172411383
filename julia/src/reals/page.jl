const PAGE_FEATURES = 192

"""
Terms with their values on a tier's rows, one feature a row and each scaled to a largest size of 1.
On a `logarithmic` page the values are `log|term|`, for proposing the term as a factor of any power.
"""
struct Page
    terms::Vector{Term}
    values::Matrix{Float64}
    "What each feature's values were divided by."
    sizes::Vector{Float64}
    "A handicap for size, between 0 and 1, so that the simpler of two equal fits is chosen."
    priors::Vector{Float64}
    palettes::Vector{UInt}
    logarithmic::Bool
end
