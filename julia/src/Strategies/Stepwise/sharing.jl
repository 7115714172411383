"An island that seeks a law, and gives way to the stepwise search as far as the front shows that there is none."
struct SharedIsland <: Island
    seeker::Island
    "If it has none, it leaves work to the islands that do."
    stepwise::Union{Nothing,StepwiseIsland}
end

"Of every 16 islands. These stay with the leading model of noise, and run early, since their jobs are long."
const STEPWISE_PLACES = (3, 4)

"The team with the stepwise search among it, if that suits the problem."
function with_stepwise(problem::Problem, islands::Vector{Island})
    has_sums = all(code -> position_of(problem.language, code) != 0, (code"+", code"*"))
    has_sums && has_slope(problem.criterion.loss, problem.ranking_data.y)::Bool || return islands
    return Island[shared_island(island, place) for (place, island) in enumerate(islands)]
end

function shared_island(seeker::Island, place::Int)
    number = findfirst(==(mod1(place, 16)), STEPWISE_PLACES)
    return SharedIsland(seeker, number === nothing ? nothing : StepwiseIsland(; number))
end

@enum Part::UInt8 NO_PART SMALL_PART LARGE_PART

"How much of a step goes to the stepwise search. The first is for laws alone, unless the targets are labels."
function stepwise_part(job::Job)
    (; problem, archive), (; lawless_shares, long_size, long_share, many_inputs) = job, settings(StepwiseSettings, job)
    (job.step > 0 || is_linked(problem.criterion.loss)) && !isempty(archive) && !has_exact(job) || return NO_PART
    unexplained, size = unexplained_share(problem, archive), archive[end].complexity
    size > 2long_size && return LARGE_PART
    unexplained > lawless_shares[1] || return NO_PART
    is_long = size >= min(long_size, long_share * problem.rules.maxsize)
    is_wide = any(length.(varying_columns(problem)) .> many_inputs)
    return (is_long || is_wide) && unexplained > lawless_shares[2] ? LARGE_PART : SMALL_PART
end

function work!(island::SharedIsland, job::Job)
    (; seeker, stepwise), part = island, stepwise_part(job)
    if part == LARGE_PART
        # The others' first jobs are long, and would keep a short search from its main effects.
        job.step == 0 && stepwise === nothing && return nothing
        job.work *= settings(StepwiseSettings, job).stepwise_shares[stepwise === nothing ? 2 : 1]
    end
    return stepwise === nothing || part == NO_PART ? work!(seeker, job) : work!(stepwise, job)
end

function to_plain(language::Language, island::SharedIsland)
    stepwise = island.stepwise === nothing ? nothing : to_plain(language, island.stepwise)
    return Dict{String,Any}("kind" => "shared", "seeker" => to_plain(language, island.seeker), "stepwise" => stepwise)
end

function island_from_plain(::Val{:shared}, problem::Problem, data::AbstractDict)
    stepwise = data["stepwise"] === nothing ? nothing : island_from_plain(problem, data["stepwise"])
    return SharedIsland(island_from_plain(problem, data["seeker"]), stepwise)
end
