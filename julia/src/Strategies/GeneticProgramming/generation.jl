# A genetic island during one job: who breeds, and which children stay.

struct Generation
    island::GeneticIsland
    job::Job
    settings::GeneticSettings
    "Scores the cases: a few rows, or the ranking rows if the loss is opaque."
    cases::Scorer
    "A few rows on which every child's constants are fitted."
    targets::Union{Nothing,Targets}
    population::Vector{Individual}
    "The elite by its loss on the cases. A child that beats it is scored on the ranking rows."
    rivals::Archive
    seen::Set{UInt}
end

function Generation(island::GeneticIsland, job::Job)
    (; criterion, floor) = job.problem
    cases = case_scorer(criterion, job, isempty(island.elite) ? nothing : island.elite[end].tree)
    targets = has_scalars(job.problem) && island.grain == 0 ? guiding_targets(criterion, job) : nothing
    recent = Set{UInt}(island.recent)
    generation = Generation(island, job, settings(GeneticSettings, job), cases, targets, [], [], recent)
    for member in island.population
        individual = retested(generation, member, criterion isa Casewise)
        individual === nothing || push!(generation.population, individual)
        push!(generation.seen, tree_hash(member.tree))
    end
    for member in island.elite
        individual = retested(generation, member, cases !== job.scorer)
        individual === nothing || admit!(generation.rivals, floor, individual.member)
    end
    return generation
end

"A member as an individual in this job, whose cases may be new."
function retested(generation::Generation, member::Member, has_new_cases::Bool)
    has_new_cases && !is_cut_short(generation.job) || return Individual(member, [member.loss])
    return tested(generation, member.tree)
end

"The tree with its errors on the cases, or `nothing` if it is invalid or its loss is above `bound`."
function tested(generation::Generation, tree::Tree, bound::Float64=Inf)
    (; job, cases) = generation
    errors = case_errors(job.problem.criterion, job, cases, tree, bound)::Union{Nothing,Vector{Float64}}
    errors === nothing && return nothing
    loss = sum(errors)
    isfinite(loss) && loss <= bound || return nothing
    return Individual(Member(tree, complexity(job.problem, tree), loss), errors)
end

function selected(generation::Generation)
    (; island, job, population, settings) = generation
    front = island.isolated ? island.elite : rand(job.rng, (island.elite, job.archive))
    # Once the front is exact, only shortening it is left.
    if !isempty(front) && rand(job.rng) < settings.front_parent[has_exact(job) ? 2 : 1]
        return (rand(job.rng, Bool) ? front[end] : rand(job.rng, front)).tree
    end
    return (island.lexicase ? lexicase(job, population) : tournament(job, population, settings.tournament_size)).tree
end

function is_allowed(generation::Generation, tree::Tree)
    (; island, job) = generation
    size = complexity(job.problem, tree)
    return size <= min(island.maxsize, useful_size(job) + 2) && obeys_rules(job.problem, tree, size)
end

function population_size(generation::Generation)
    (; island, settings) = generation
    return island.lexicase ? settings.lexicase_population : settings.tournament_population
end

"Score a tree, and give it the places that it earns in the population and on the fronts."
function offer!(generation::Generation, tree::Tree)
    (; island, job, seen), (; criterion, floor) = generation, generation.job.problem
    is_allowed(generation, tree) && !(tree_hash(tree) in seen) && !is_cut_short(job) || return nothing
    push!(seen, tree_hash(tree))
    criterion isa Opaque && push!(island.recent, tree_hash(tree))
    child = tested(generation, tree, survival_bound(criterion, generation, tree))
    child === nothing && return nothing
    admit!(generation.rivals, floor, child.member) && promote!(generation, child.member)
    return settle_in!(criterion, generation, child)
end

survival_bound(::Predictive, ::Generation, ::Tree) = Inf

"An opaque loss is costly, so a child that is worse than most of a full population is not finished."
function survival_bound(::Opaque, generation::Generation, tree::Tree)
    (; job, population, settings) = generation
    length(population) < population_size(generation) && return Inf
    bar = admission_threshold(generation.rivals, job.problem, complexity(job.problem, tree))
    return max(bar, maximum(_ -> rand(job.rng, population).member.loss, 1:(settings.tournament_size)))
end

"A new behaviour replaces the oldest individual, and a known one its twin, unless it is much larger."
function settle_in!(::Criterion, generation::Generation, child::Individual)
    (; job, population) = generation
    twin = findfirst(other -> other.behaviour == child.behaviour, population)
    if twin === nothing
        push!(population, child)
        length(population) > population_size(generation) && popfirst!(population)
    elseif child.member.complexity <= population[twin].member.complexity + rand(job.rng, 0:2)
        population[twin] = child
    end
    return nothing
end

"Each shape has one place, or the tunings of one tree would fill the population."
function settle_in!(criterion::Opaque, generation::Generation, child::Individual)
    (; population) = generation
    kin = findfirst(other -> other.shape == child.shape, population)
    kin === nothing && return @invoke settle_in!(criterion::Criterion, generation, child)
    child.member.loss <= population[kin].member.loss && push!(deleteat!(population, kin), child)
    return nothing
end

"Score a leader on the ranking rows, for the elite and the front."
function promote!(generation::Generation, member::Member)
    (; island, job, settings), (; problem) = generation, generation.job
    loss = generation.cases === job.scorer ? member.loss : score!(job, member.tree)
    best = isempty(island.elite) ? Inf : island.elite[end].loss
    admit!(island.elite, problem.floor, Member(member.tree, member.complexity, loss)) || return nothing
    if penalized(problem, loss, 1 + settings.least_improvement) < best
        island.improved_at = island.births
    end
    loss < admission_threshold(job.archive, problem, member.complexity) || return nothing
    tree = fold_constants(job, member.tree; always=true)
    # Under an opaque loss, tuning is worth its cost only where targets guide it, or to snap an exact tree.
    is_tuned = generation.targets !== nothing || (has_scalars(problem) && is_within_rounding(problem, loss))
    if is_tuned && !is_cut_short(job)
        tree = optimize_constants(job, tree)
    end
    tree == member.tree || is_cut_short(job) || propose!(job, tree)
    propose!(job, member.tree, loss)
    return nothing
end
