# The ways in which a genetic island makes a child.

"Offer a random or varied tree, with its constants fitted if that is cheap."
function breed!(generation::Generation)
    (; island, job, targets, settings, population) = generation
    island.births += 1
    is_filling = island.births <= population_size(generation) || isempty(population)
    is_fresh = is_filling || rand(job.rng) < settings.immigration
    tree = is_fresh ? random_candidate(job, settings.immigrant_size) :
           varied(job, selected(generation), selected(generation))
    if island.grain > 0
        tree = map_scalars(x -> island.grain * round(x / island.grain) + 0.0, job.problem.language, tree)
    end
    tree = fold_constants(job, tree)
    is_allowed(generation, tree) || return nothing
    # The targets may mean something else to an opaque loss, so half of its children stay as they are.
    is_fitted = targets !== nothing && (job.problem.criterion isa Predictive || rand(job.rng, Bool))
    child = is_fitted ? least_squares(job, targets, tree; iterations=settings.child_steps, tolerance=0.1) : tree
    return offer!(generation, child)
end

"Offer a tree with one part replaced from the bank."
function replace_part!(generation::Generation)
    (; job, settings) = generation
    bank, parent = current_bank(job), selected(generation)
    # A tree at the size limit has room for a better part only once it has lost one.
    if rand(job.rng) < settings.hoist_first
        parent = hoist(job, parent, rand(job.rng, eachindex(parent)), 0)
    end
    tree = with_best_entry(job, bank, Scorer(job.problem, bank.probes), parent)::Union{Nothing,Tree}
    tree === nothing || offer!(generation, fold_constants(job, tree))
    return nothing
end

"Offer a tree with better constants. Nothing tells whether an opaque loss is smooth, so methods take turns."
function tune!(generation::Generation)
    (; job, settings), tree = generation, selected(generation)
    any(has_value, tree) || return nothing
    has_scalars(job.problem) || return offer!(generation, hill_climb(job, generation.cases, tree))
    job.problem.criterion isa Predictive && return offer!(generation, optimize_constants(job, tree))
    rand(job.rng) < settings.smooth_tuning && return offer!(generation, bfgs(job, tree; iterations=10))
    return offer!(generation, evolution_strategy(job, tree; generations=30, patience=4))
end

const ACTIVITIES = (breed!, replace_part!, tune!)

"The share of an island's work that each of `ACTIVITIES` gets."
function activity_shares(generation::Generation)
    (; island, settings), (; problem) = generation, generation.job
    replacing = has_bank(problem) ? settings.replacing_share[has_scalars(problem) ? 2 : 1] : 0.0
    is_tuned = problem.tune_constants && island.grain == 0
    tuning = is_tuned ? settings.tuning_share[problem.criterion isa Opaque ? 2 : 1] : 0.0
    return (1.0, replacing, tuning)
end
