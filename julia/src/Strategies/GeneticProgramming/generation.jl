# An island of evolution during one job: who breeds, and which children stay.

"An island during one job."
struct Generation
    island::GeneticIsland
    job::Job
    "Scores the cases: a few rows drawn for this job, or the judge's if the loss is opaque."
    cases::Scorer
    "A few rows on which every child's constants are fitted."
    targets::Union{Nothing,Targets}
    population::Vector{Individual}
    "The elite by its loss on the cases. A child that beats it is scored on the ranking rows."
    rivals::Archive
    seen::Set{UInt}
end

function Generation(island::GeneticIsland, job::Job)
    (; problem) = job
    champion = isempty(island.elite) ? nothing : island.elite[end].tree
    cases = has_cases(problem) ? case_scorer(job, champion, MOST_CASES) :
            has_predictions(problem) ? fixed_cases(problem) : job.scorer
    targets = island.grain > 0 ? nothing : guiding_targets(job)
    generation = Generation(island, job, cases, targets, Individual[], Archive(), Set{UInt}(island.recent))
    for member in island.population
        individual = retested(generation, member, has_cases(problem))
        individual === nothing || push!(generation.population, individual)
        push!(generation.seen, tree_hash(member.tree))
    end
    for member in island.elite
        individual = retested(generation, member, cases !== job.scorer)
        individual === nothing || admit!(generation.rivals, problem, individual.member)
    end
    return generation
end

"A member as a individual in this job, whose cases may be new."
function retested(generation::Generation, member::Member, has_new_cases::Bool)
    has_new_cases && !is_cut_short(generation.job) || return Individual(member, [member.loss])
    return tested(generation, member.tree)
end

"The tree with its errors on the cases, or `nothing` if it is invalid or its loss is above `bound`."
function tested(generation::Generation, tree::Tree, bound::Float64=Inf)
    (; job, cases) = generation
    errors = has_cases(job.problem) ? row_errors!(job, cases, tree) : [score!(job, tree, bound, cases)]
    errors === nothing && return nothing
    loss = sum(errors) / (has_cases(job.problem) ? cases.total_weight::Float64 : 1.0)
    isfinite(loss) && loss <= bound || return nothing
    return Individual(Member(tree, complexity(job.problem, tree), loss), errors)
end

function selected(generation::Generation)
    (; island, job, population) = generation
    front = island.isolated ? island.elite : rand(job.rng, (island.elite, job.archive))
    # Once the front is exact, only shortening it is left.
    from_front = !isempty(front) && rand(job.rng) < (useful_size(job) < job.problem.rules.maxsize ? 0.5 : 0.15)
    from_front && return (rand(job.rng, Bool) ? front[end] : rand(job.rng, front)).tree
    return (island.lexicase ? lexicase(job, population) : tournament(job, population)).tree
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
    bar = admission_threshold(generation.rivals, job.problem, complexity(job.problem, tree))
    return max(bar, maximum(_ -> rand(job.rng, population).member.loss, 1:6))
end

"Score a leader on the ranking rows, for the elite and the front."
function promote!(generation::Generation, member::Member)
    (; island, job), (; problem) = generation, generation.job
    loss = generation.cases === job.scorer ? member.loss : score!(job, member.tree)
    best = isempty(island.elite) ? Inf : island.elite[end].loss
    admit!(island.elite, problem, Member(member.tree, member.complexity, loss)) || return nothing
    loss + excess(problem, loss) / 50 < best && (island.improved_at = island.births)
    loss < admission_threshold(job.archive, problem, member.complexity) || return nothing
    tree = fold_constants(job, member.tree; always=true)
    if fits_children(problem) || (generation.targets !== nothing && is_real(problem.language.domain))
        tree = optimize_constants(job, tree)
    elseif has_scalars(problem) && is_exact(problem, loss)
        tree = snapped(job, tree)
    end
    tree === member.tree || is_cut_short(job) || propose!(job, tree)
    propose!(job, member.tree, loss)
    return nothing
end
