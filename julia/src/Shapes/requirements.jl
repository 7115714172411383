const Interval = NTuple{2,Float64}

"A range for each column."
const Box = Vector{Interval}

"On all of `box`, the value (for `column` 0) or its slope in `column` is within limits."
struct Requirement
    column::Int
    low::Float64
    high::Float64
    box::Box
end

struct KnownShape <: Shape
    requirements::Vector{Requirement}
    "The user's operators that are written as arithmetic: see `Units`."
    bodies::Dict{Int,Tree}
end

is_known_point(requirement::Requirement) = requirement.column == 0 && requirement.low == requirement.high
is_single(problem::Problem) = problem.language.domain.type === Float32

function target_scale(problem::Problem)
    return shared(problem, :target_scale) do
        size = sqrt(mean_square(problem.data, zero(problem.language.domain.type)))
        size > 0 ? size : 1.0
    end::Float64
end

"How far a known point may be missed."
function tolerance(problem::Problem, point::Requirement)
    return (is_single(problem) ? 2e-6 : 1e-9) * max(target_scale(problem), abs(point.low))
end

spans_decades((low, high)::Interval) = low * high > 0 && !(0.1 < high / low < 10)

"The number at this share of a range, on the range's own scale."
function along(range::Interval, share::Float64)
    low, high = range
    return clamp(spans_decades(range) ? low * (high / low)^share : low + share * (high - low), low, high)
end
