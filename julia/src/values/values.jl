# Proposers that work for any value type and any loss.
include("cases.jl")
include("variation.jl")
include("batch.jl")
include("bank.jl")
include("matching.jl")
include("replacement.jl")
include("coordinates.jl")
include("descent.jl")
include("strategy.jl")
include("polish.jl")
include("selection.jl")
include("evolution.jl")

"Fewer islands than this would leave out a proposer."
const SMALLEST_TEAM = 8

"The islands for a problem that sums of products cannot express."
function value_team(problem::Problem, count::Int)
    return Island[value_island(problem, mod1(index, SMALLEST_TEAM)) for index in 1:max(count, SMALLEST_TEAM)]
end

function value_island(problem::Problem, place::Int)
    place <= 2 && has_bank(problem) && (place == 1 || !has_scalars(problem)) && return Matching(place)
    place <= 2 && has_scalars(problem) && !has_predictions(problem) && return Tuning()
    return Evolution(; lexicase=iseven(place) && has_cases(problem) && !has_scalars(problem), isolated=place > 5)
end
