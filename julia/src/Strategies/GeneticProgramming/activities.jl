# The ways in which an island of evolution makes a child.

"Whether each child is fitted by least squares."
fits_children(problem::Problem) = has_scalars(problem) && has_predictions(problem)

"Offer a random or varied tree, with its constants fitted if that is cheap."
function breed!(generation::Generation)
    (; island, job, targets) = generation
    is_fresh = (island.births += 1) <= population_size(island) || isempty(generation.population) || rand(job.rng) < 0.02
    tree = is_fresh ? random_candidate(job, 9) : varied(job, selected(generation), selected(generation))
    if island.grain > 0
        tree = map_scalars(x -> island.grain * round(x / island.grain) + 0.0, job.problem.language, tree)
    end
    tree = fold_constants(job, tree)
    is_allowed(generation, tree) || return nothing
    # The targets may mean something else to an opaque loss, so half of its children stay as they are.
    is_fitted = targets !== nothing && (has_predictions(job.problem) || rand(job.rng, Bool))
    return offer!(generation, is_fitted ? least_squares(job, targets, tree; iterations=6, tolerance=0.1) : tree)
end

"Offer a tree with one part replaced from the bank."
function replace_part!(generation::Generation)
    (; job) = generation
    bank, parent = current_bank(job), selected(generation)
    # A tree at the size limit has room for a better part only once it has lost one.
    rand(job.rng) < 0.3 && (parent = hoist(job, parent, rand(job.rng, eachindex(parent)), 0))
    tree = with_best_entry(job, bank, Scorer(job.problem, bank.probes), parent)::Union{Nothing,Tree}
    tree === nothing || offer!(generation, fold_constants(job, tree))
    return nothing
end

"Offer a tree with better constants. Nothing tells whether the loss is smooth, so methods take turns."
function tune!(generation::Generation)
    (; job), tree = generation, selected(generation)
    any(has_value, tree) || return nothing
    has_scalars(job.problem) || return offer!(generation, hill_climb(job, generation.cases, tree))
    fits_children(job.problem) && return offer!(generation, optimize_constants(job, tree))
    rand(job.rng) < 0.4 && return offer!(generation, bfgs(job, tree; iterations=10))
    return offer!(generation, evolution_strategy(job, tree; generations=30, patience=4))
end

const ACTIVITIES = (breed!, replace_part!, tune!)

"The share of an island's work that each of `ACTIVITIES` gets."
function activity_shares(island::GeneticIsland, problem::Problem)
    replacing = !has_bank(problem) ? 0.0 : has_scalars(problem) ? 0.1 : 1.0
    tuning = !problem.tune_constants || island.grain > 0 ? 0.0 : has_predictions(problem) ? 0.1 : 0.5
    return [1.0, replacing, tuning]
end
