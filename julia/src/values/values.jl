# Proposers that work for any value type and any loss.
include("cases.jl")
include("variation.jl")
include("groups.jl")
include("batch.jl")
include("bank.jl")
include("growth.jl")
include("matching.jl")
include("replacement.jl")
include("coordinates.jl")
include("descent.jl")
include("strategy.jl")
include("polish.jl")
include("selection.jl")
include("evolution.jl")
include("generation.jl")
include("activities.jl")

"Fewer islands than this would leave out a proposer."
const SMALLEST_TEAM = 8

"The islands for a problem that sums of products cannot express."
function value_team(problem::Problem, count::Int)
    return Island[value_island(problem, index) for index in 1:max(count, SMALLEST_TEAM)]
end

function value_island(problem::Problem, index::Int)
    place, is_discrete = mod1(index, SMALLEST_TEAM), !has_scalars(problem)
    has_bank(problem) && place <= (is_discrete ? 2 : 1) && return Matching(place)
    index <= 2 && !is_discrete && !has_predictions(problem) && return Tuning()
    isolated = has_predictions(problem) ? place > 5 : !(place in (3, 4))
    return Evolution(; lexicase=iseven(place) && has_cases(problem) && is_discrete, isolated)
end
