"The islands that search a problem."
function team(problem::Problem, count::Int)
    is_real(problem) && problem.tune_constants && has_arithmetic(problem.language) && return real_team(problem, count)
    islands = value_team(problem, count)
    isempty(open_holes(problem)) || foreach(index -> islands[index] = BackfittingIsland(), 2:2:length(islands))
    return islands
end

"The islands for a problem that least squares can guide."
function real_team(problem::Problem, count::Int)
    # Trees bred in the user's own operators reach what formulas do not favour.
    breeders = all(op -> op.properties.smooth, problem.language.operators) ? 0 : count ÷ 4
    editors = cld(count, 8) * (count > 1)
    islands = Island[SparseIsland(i, i <= editors) for i in 1:(count - breeders)]
    return append!(islands, last(value_team(problem, breeders)[1:max(breeders, 3)], breeders))
end

"Fewer islands than this would leave out a proposer."
const SMALLEST_TEAM = 8

"The islands for a problem that sums of products cannot express."
function value_team(problem::Problem, count::Int)
    return Island[value_island(problem, index) for index in 1:max(count, SMALLEST_TEAM)]
end

function value_island(problem::Problem, index::Int)
    place, is_discrete = mod1(index, SMALLEST_TEAM), !has_scalars(problem)
    has_bank(problem) && place <= (is_discrete ? 2 : 1) && return JoinIsland(place)
    index <= 2 && !is_discrete && !has_predictions(problem) && return TuningIsland()
    isolated = has_predictions(problem) ? place > 5 : !(place in (3, 4))
    return GeneticIsland(; lexicase=iseven(place) && has_cases(problem) && is_discrete, isolated)
end
