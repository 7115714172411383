# Which islands search a problem.

"""
    new_search(problem; seed, islands, guesses, deadline)

Guesses are tuned and put on the front at once, from where they reach every island.
"""
function new_search(
    problem::Problem; seed::Integer=0, islands::Int=DEFAULT_ISLANDS, guesses=Tree[], deadline::Deadline=NO_DEADLINE
)
    check_tuning(problem)
    search = SearchState(;
        problem, seed=seed % UInt64, team, islands=team(problem, islands), guesses=collect(Tree, guesses)
    )
    begin_front!(search, deadline)
    return take_guesses!(search, deadline)
end

restore(problem::Problem, state::AbstractDict) = restore(problem, team, state)

const SETTINGS = (
    Prices, Priors, VariationOdds, GeneticSettings, BankLimits, BackfittingSettings, LevelSettings, StepwiseSettings,
    DynamicsSettings, SystemSettings,
)

function check_tuning(problem::Problem)
    isempty(problem.tuning) && return nothing
    known = [String(name) for S in SETTINGS for name in fieldnames(S)]
    unknown = setdiff(keys(problem.tuning), known)
    return isempty(unknown) ? nothing : throw(InputError("tuning", "no strategy has the setting `$(first(unknown))`."))
end

team(problem::Problem, count::Int) = team(problem.criterion, problem, count)

function team(::Regression, problem::Problem, count::Int)
    problem.rules.formula === nothing || return Island[StartIsland() for _ in 1:count]
    has_categories(problem.rules) && return with_stepwise(problem, level_team(problem, count))
    problem.tune_constants && has_arithmetic(problem.language) || return general_team(problem, count)
    # Trees bred in the user's own operators reach what formulas do not favour.
    breeders = all(op -> op.properties.smooth, problem.language.operators) ? 0 : count ÷ 4
    editors = cld(count, 8) * (count > 1)
    islands = Island[SparseIsland(i, i <= editors) for i in 1:(count - breeders)]
    append!(islands, last(general_team(problem, breeders)[1:max(breeders, 3)], breeders))
    return with_stepwise(problem, islands)
end

"A few islands seek a law in which the levels play no part."
function level_team(problem::Problem, count::Int)
    if !has_arithmetic(problem.language)
        throw(InputError("categorical_features", "constants can vary by level only with `*` and with `+` or `-`."))
    end
    return Island[i % 8 == 3 ? SparseIsland(i, false) : LevelIsland() for i in 1:count]
end

team(::Trajectories, problem::Problem, count::Int) = system_team(problem, count)
team(::Union{RowWise,FewRows}, problem::Problem, count::Int) = general_team(problem, count)

function team(::Union{Composite,BlackBox}, problem::Problem, count::Int)
    islands = general_team(problem, count)
    isempty(open_holes(problem)) || foreach(index -> islands[index] = BackfittingIsland(), 2:2:length(islands))
    return islands
end

"Fewer islands than this would leave out a proposer."
const SMALLEST_TEAM = 8

"Islands that work for any type and any loss."
function general_team(problem::Problem, count::Int)
    return Island[general_island(problem.criterion, problem, index) for index in 1:max(count, SMALLEST_TEAM)]
end

function general_island(criterion::Predictive, problem::Problem, index::Int)
    place, is_discrete = mod1(index, SMALLEST_TEAM), !has_scalars(problem)
    has_bank(problem) && place <= (is_discrete ? 2 : 1) && return JoinIsland(place)
    return GeneticIsland(; lexicase=iseven(place) && is_discrete && criterion isa Casewise, isolated=place > 5)
end

function general_island(::Opaque, problem::Problem, index::Int)
    index <= 2 && has_scalars(problem) && return TuningIsland()
    return GeneticIsland(; isolated=!(mod1(index, SMALLEST_TEAM) in (3, 4)))
end
