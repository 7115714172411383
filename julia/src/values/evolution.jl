const RECENT_TREES = 1024

"Steady-state genetic programming, in which each new behaviour replaces the oldest member."
Base.@kwdef mutable struct Evolution <: Island
    const lexicase::Bool = false
    "An isolated island takes nothing from the front, and starts afresh when it stalls."
    const isolated::Bool = false
    "Limits that an isolated island draws at each start: on size, and to multiples of `grain` if not 0."
    maxsize::Int = typemax(Int32)
    grain::Float64 = 0.0
    population::Vector{Member} = Member[]
    "The island's own front, by the loss on the judge's rows."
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

"An island during one job."
struct Generation
    island::Evolution
    job::Job
    "Scores the cases: a few rows drawn for this job, or the judge's if the loss is opaque."
    cases::Scorer
    "A few rows on which every child's constants are fitted."
    targets::Union{Nothing,Targets}
    population::Vector{Contender}
    "The elite by its loss on the cases. A child that beats it is scored on the judge's rows."
    rivals::Archive
    seen::Set{UInt}
end

function work!(island::Evolution, job::Job)
    on_credit(island, job) do
        is_over(job) && return nothing
        island.isolated && has_stalled(island) && restart!(island, job)
        generation, shares = Generation(island, job), activity_shares(island, job.problem)
        # Scoring the population again may use up a small job, which must still breed.
        last_work = min(0.0, 4job.work)
        while job.work > last_work && !is_cut_short(job)
            activity = isempty(generation.population) ? 1 : argmin(i -> (island.spent[i] + 1) / shares[i], eachindex(shares))
            before = job.work
            spend!(job, 400)
            ACTIVITIES[activity](generation)
            island.spent[activity] += before - job.work
        end
        island.population = [contender.member for contender in generation.population]
        island.recent = last(island.recent, RECENT_TREES)
    end
end

function has_stalled(island::Evolution)
    return island.births == 0 || island.births > 2island.improved_at + 400 + 4min(island.maxsize, 30)^2
end

"""
Start afresh. Where no bank covers the small trees, a size limit keeps large ones from crowding them
out. Where constants are costly to tune, whole numbers or quarter turns often serve to find the shape.
"""
function restart!(island::Evolution, job::Job)
    (; problem, rng), (; maxsize) = job, job.problem.rules
    least = has_bank(problem) && !has_scalars(problem) ? maxsize : min(maxsize, 5 + 4length(problem.inputs))
    island.maxsize = round(Int, least * (maxsize / least)^rand(rng))
    island.grain = has_scalars(problem) && !has_predictions(problem) ? rand(rng, (0.0, 1.0, π / 2)) : 0.0
    fill!(island.spent, 0.0)
    island.population, island.elite, island.births, island.improved_at = Member[], Archive(), 0, 0
    return nothing
end

population_size(island::Evolution) = island.lexicase ? 128 : 48

"Whether each child is fitted by least squares. Real problems have better ways."
fits_children(problem::Problem) = has_scalars(problem) && has_predictions(problem)

function Generation(island::Evolution, job::Job)
    (; problem) = job
    champion = isempty(island.elite) ? nothing : island.elite[end].tree
    cases = has_cases(problem) ? case_scorer(job, champion, MOST_CASES) : has_predictions(problem) ? fixed_cases(problem) : job.scorer
    targets = fits_children(problem) ? Targets(case_scorer(job, nothing, 24)) : nothing
    generation = Generation(island, job, cases, targets, Contender[], Archive(), Set{UInt}(island.recent))
    for member in island.population
        contender = has_cases(problem) && !is_cut_short(job) ? tested(generation, member.tree) : Contender(member, [member.loss])
        contender === nothing || push!(generation.population, contender)
        push!(generation.seen, tree_hash(member.tree))
    end
    for member in island.elite
        contender = cases === job.scorer || is_cut_short(job) ? Contender(member, [member.loss]) : tested(generation, member.tree)
        contender === nothing || admit!(generation.rivals, problem, contender.member)
    end
    return generation
end

fixed_cases(problem::Problem) = rows_scorer(problem, telling_rows(problem)[1:min(end, MOST_CASES)])

"The tree with its errors on the cases, or `nothing` if it is invalid or its loss is above `bound`."
function tested(generation::Generation, tree::Tree, bound::Float64=Inf)
    (; job, cases) = generation
    errors = has_cases(job.problem) ? row_errors!(job, cases, tree) : [score!(job, tree, bound, cases)]
    errors === nothing && return nothing
    loss = sum(errors) / (has_cases(job.problem) ? cases.total_weight::Float64 : 1.0)
    return isfinite(loss) && loss <= bound ? Contender(Member(tree, complexity(job.problem, tree), loss), errors) : nothing
end

function selected(generation::Generation)
    (; island, job, population) = generation
    front = island.isolated ? island.elite : rand(job.rng, (island.elite, job.archive))
    # Once the front is exact, only shortening it is left.
    from_front = !isempty(front) && rand(job.rng) < (useful_size(job) < job.problem.rules.maxsize ? 0.5 : 0.15)
    from_front && return (rand(job.rng, Bool) ? front[end] : rand(job.rng, front)).tree
    return (island.lexicase ? lexicase(job, population) : tournament(job, population)).tree
end

"Offer a random or varied tree, with its constants fitted if that is cheap."
function breed!(generation::Generation)
    (; island, job, targets) = generation
    is_fresh = (island.births += 1) <= population_size(island) || isempty(generation.population) || rand(job.rng) < 0.02
    tree = is_fresh ? random_candidate(job, 9) : varied(job, selected(generation), selected(generation))
    island.grain > 0 && (tree = map_scalars(x -> island.grain * round(x / island.grain) + 0.0, job.problem.language, tree))
    tree = folded(job, tree)
    is_allowed(generation, tree) || return nothing
    return offer!(generation, targets === nothing ? tree : least_squares(job, targets, tree; iterations=6, tolerance=0.1))
end

"Offer a tree with one part replaced from the bank."
function replace_part!(generation::Generation)
    (; job) = generation
    bank, parent = current_bank(job), selected(generation)
    # A tree at the size limit has room for a better part only once it has lost one.
    rand(job.rng) < 0.3 && (parent = hoist(job, parent, rand(job.rng, eachindex(parent)), 0))
    tree = with_best_entry(job, bank, Scorer(job.problem, bank.probes), parent)::Union{Nothing,Tree}
    tree === nothing || offer!(generation, folded(job, tree))
    return nothing
end

"Offer a tree with better constants. Nothing tells whether the loss is smooth, so methods take turns."
function tune!(generation::Generation)
    (; job), tree = generation, selected(generation)
    any(has_value, tree) || return nothing
    has_scalars(job.problem) || return offer!(generation, swept(job, generation.cases, tree))
    fits_children(job.problem) && return offer!(generation, polished(job, tree))
    tuned = rand(job.rng) < 0.4 ? quasi_newton(job, tree; iterations=10) : evolved(job, tree; generations=30, patience=4)
    return offer!(generation, tuned)
end

const ACTIVITIES = (breed!, replace_part!, tune!)

"The share of an island's work that each of `ACTIVITIES` gets."
function activity_shares(island::Evolution, problem::Problem)
    replacing = !has_bank(problem) ? 0.0 : has_scalars(problem) ? 0.1 : 1.0
    tuning = !problem.tune_constants || island.grain > 0 ? 0.0 : has_predictions(problem) ? 0.1 : 0.5
    return [1.0, replacing, tuning]
end

function is_allowed(generation::Generation, tree::Tree)
    (; island, job) = generation
    size = complexity(job.problem, tree)
    return size <= min(island.maxsize, useful_size(job) + 2) && obeys_rules(job.problem, tree, size)
end

"Score a tree, and give it the places that it earns in the population and on the fronts."
function offer!(generation::Generation, tree::Tree)
    (; island, job, population, seen) = generation
    is_allowed(generation, tree) && !(tree_hash(tree) in seen) && !is_cut_short(job) || return nothing
    push!(seen, tree_hash(tree))
    has_predictions(job.problem) || push!(island.recent, tree_hash(tree))
    child = tested(generation, tree, survival_bound(generation, tree))
    child === nothing && return nothing
    admit!(generation.rivals, job.problem, child.member) && promote!(generation, child.member)
    twin = findfirst(other -> other.behaviour == child.behaviour, population)
    kin = has_predictions(job.problem) ? nothing : findfirst(other -> other.shape == child.shape, population)
    if kin !== nothing
        # One place for each shape, or the tunings of one tree would fill the population.
        child.member.loss <= population[kin].member.loss && push!(deleteat!(population, kin), child)
    elseif twin === nothing
        push!(population, child)
        length(population) > population_size(island) && popfirst!(population)
    elseif child.member.complexity <= population[twin].member.complexity + rand(job.rng, 0:2)
        population[twin] = child
    end
    return nothing
end

"An opaque loss is costly, so a child that is worse than most of a full population is not finished."
function survival_bound(generation::Generation, tree::Tree)
    (; island, job, population) = generation
    (has_predictions(job.problem) || length(population) < population_size(island)) && return Inf
    bar = merit_to_beat(generation.rivals, job.problem, complexity(job.problem, tree))
    return max(bar, maximum(_ -> rand(job.rng, population).member.loss, 1:6))
end

"Score a leader on the judge's rows, for the elite and the front."
function promote!(generation::Generation, member::Member)
    (; island, job), (; problem) = generation, generation.job
    loss = generation.cases === job.scorer ? member.loss : score!(job, member.tree)
    best = isempty(island.elite) ? Inf : island.elite[end].loss
    admit!(island.elite, problem, Member(member.tree, member.complexity, loss)) || return nothing
    loss + excess(problem, loss) / 50 < best && (island.improved_at = island.births)
    loss < merit_to_beat(job.archive, problem, member.complexity) || return nothing
    tree = folded(job, member.tree; always=true)
    if fits_children(problem)
        tree = polished(job, tree)
    elseif has_scalars(problem) && is_exact(problem, loss)
        tree = snapped(job, tree)
    end
    tree === member.tree || propose!(job, tree)
    propose!(job, member.tree, loss)
    return nothing
end

function rescore!(island::Evolution, problem::Problem)
    scorer, trees = Scorer(problem), [member.tree for member in [island.elite; island.population]]
    members = [Member(tree, complexity(problem, tree), score(scorer, tree)) for tree in trees if obeys_rules(problem, tree)]
    island.population, island.elite = last(filter(member -> isfinite(member.loss), members), population_size(island)), Archive()
    foreach(member -> admit!(island.elite, problem, member), members)
    island.recent = UInt[]
    return nothing
end

function to_plain(language::Language, island::Evolution)
    return Dict{String,Any}(
        "kind" => "evolution", "lexicase" => island.lexicase, "isolated" => island.isolated,
        "population" => to_plain(language, island.population), "elite" => to_plain(language, island.elite),
        "births" => island.births, "improved_at" => island.improved_at, "spent" => copy(island.spent), "debt" => island.debt,
        "maxsize" => island.maxsize, "grain" => island.grain, "recent" => island.recent .% Int64,
    )
end

function island_from_plain(::Val{:evolution}, problem::Problem, data::AbstractDict)
    population, elite = (members_from_plain(problem.language, data[key]) for key in ("population", "elite"))
    return Evolution(
        data["lexicase"], data["isolated"], data["maxsize"], data["grain"], population, elite, data["births"], data["improved_at"],
        collect(Float64, data["spent"]), data["debt"], collect(Int64, data["recent"]) .% UInt,
    )
end
