"On all of `box`, which has a range for each column, the value (for `column` 0) or its slope in `column` is within limits."
struct Requirement
    column::Int
    low::Float64
    high::Float64
    box::Vector{NTuple{2,Float64}}
end

struct KnownShape <: Shape
    requirements::Vector{Requirement}
    "The user's operators that are written as arithmetic: see `Units`."
    bodies::Dict{Int,Tree}
end
