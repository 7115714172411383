const RECENT_TREES = 1024

"Steady-state genetic programming, in which each new behaviour replaces the oldest member."
Base.@kwdef mutable struct GeneticIsland <: Island
    const lexicase::Bool = false
    "An isolated island takes nothing from the front, and starts afresh when it stalls."
    const isolated::Bool = false
    "Limits that an isolated island draws at each start: on size, and to multiples of `grain` if not 0."
    maxsize::Int = typemax(Int32)
    grain::Float64 = 0.0
    population::Vector{Member} = Member[]
    "The island's own front, by the loss on the ranking rows."
    elite::Archive = Archive()
    "Children bred since the island started, and when it last beat its best."
    births::Int = 0
    improved_at::Int = 0
    "The work spent on each of `ACTIVITIES`."
    spent::Vector{Float64} = zeros(length(ACTIVITIES))
    debt::Float64 = 0.0
    "Hashes of the latest trees given to an opaque loss, which is too costly to ask twice."
    recent::Vector{UInt} = UInt[]
end

function work!(island::GeneticIsland, job::Job)
    on_credit(island, job) do
        is_over(job) && return nothing
        island.isolated && has_stalled(island, settings(GeneticSettings, job)) && start_afresh!(island, job)
        generation = Generation(island, job)
        shares = activity_shares(generation)
        # Scoring the population again may use up a small job, which must still breed.
        last_work = min(0.0, 4job.work)
        while job.work > last_work && !is_cut_short(job)
            most_owed = argmin(k -> (island.spent[k] + 1) / shares[k], eachindex(shares))
            activity = isempty(generation.population) ? 1 : most_owed
            before = job.work
            spend!(job, ACTIVITY_WORK)
            ACTIVITIES[activity](generation)
            island.spent[activity] += before - job.work
        end
        island.population = [individual.member for individual in generation.population]
        island.recent = last(island.recent, RECENT_TREES)
    end
end

"Larger trees take longer to find."
function has_stalled(island::GeneticIsland, settings::GeneticSettings)
    patience = settings.least_births + 4min(island.maxsize, 30)^2
    return island.births == 0 || island.births > 2island.improved_at + patience
end

"""
Where no bank covers the small trees, a size limit keeps large ones from crowding them out. Where
constants are costly to tune, a coarse grid of them often serves to find the shape.
"""
function start_afresh!(island::GeneticIsland, job::Job)
    (; problem, rng), (; maxsize) = job, job.problem.rules
    least = has_bank(problem) && !has_scalars(problem) ? maxsize : min(maxsize, 5 + 4length(problem.inputs))
    island.maxsize = round(Int, least * (maxsize / least)^rand(rng))
    can_grid = has_scalars(problem) && problem.criterion isa Opaque
    is_gridded = can_grid && rand(rng) < settings(GeneticSettings, job).gridded_restart
    island.grain = is_gridded ? rand(rng, grains(problem)) : 0.0
    fill!(island.spent, 0.0)
    island.population, island.elite, island.births, island.improved_at = Member[], Archive(), 0, 0
    return nothing
end

"The spacings of grids worth trying: 1, and any of which all the numbers in the table's own values are multiples."
function grains(problem::Problem)
    return shared(problem, :grains) do
        (; columns, y), scalars = leading_data(problem, MOST_CASES), problem.language.domain.scalars
        # The hook is written for constants, and may refuse other values.
        sizes = try
            filter!(>(0), Float64[abs(x) for column in Any[columns..., y] for cell in column for x in scalars(cell)])
        catch
            Float64[]
        end
        least = minimum(sizes; init=Inf)
        is_grid = length(sizes) > 1 && all(size -> abs(size / least - round(size / least)) < 1e-6, sizes)
        return is_grid ? unique([1.0, least]) : [1.0]
    end::Vector{Float64}
end

function is_worth_keeping(island::GeneticIsland, problem::Problem)
    return all(member -> still_obeys_rules(problem, member), [island.elite; island.population])
end

function to_plain(language::Language, island::GeneticIsland)
    return Dict{String,Any}(
        "kind" => "evolution", "lexicase" => island.lexicase, "isolated" => island.isolated,
        "population" => to_plain(language, island.population), "elite" => to_plain(language, island.elite),
        "births" => island.births, "improved_at" => island.improved_at,
        "spent" => copy(island.spent), "debt" => island.debt,
        "maxsize" => island.maxsize, "grain" => island.grain, "recent" => island.recent .% Int64,
    )
end

function island_from_plain(::Val{:evolution}, problem::Problem, data::AbstractDict)
    population, elite = (members_from_plain(problem.language, data[key]) for key in ("population", "elite"))
    return GeneticIsland(
        data["lexicase"], data["isolated"], data["maxsize"], data["grain"],
        population, elite, data["births"], data["improved_at"],
        collect(Float64, data["spent"]), data["debt"], collect(Int64, data["recent"]) .% UInt,
    )
end


