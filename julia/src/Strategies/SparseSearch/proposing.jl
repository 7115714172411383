"Propose the island's new best formulas, if they stand a chance."
function submit!(island::SparseIsland, space::Workspace, job::Job)
    (; problem), (; population, restart), (; priors) = job, island, space
    # Squared error stands in for a distance, but says nothing of what fitting gains under another kind of loss.
    is_comparable = problem.floor.rounding > 0 || typeof(sample_of(space).loss) == typeof(problem.criterion.loss)
    is_as_ranked = restart.level == top_level(problem) && !(problem.criterion.loss isa RelativeLoss)
    source = restart.weighting != AS_GIVEN ? 1 : is_as_ranked ? 2 : 3
    gain = is_comparable ? priors.hoped_gain[source] : Inf
    for candidate in sort(population; by=c -> cost(c, priors.progress_price))
        has_passed(job.deadline) && !isempty(job.archive) && !is_at_floor(space, candidate.loss) && continue
        (candidate.proposed || candidate.size > problem.rules.maxsize + priors.broken_rule_nodes) && continue
        candidate.proposed = true
        candidate.loss <= priors.proposing_slack * least_loss(population, candidate.size) || continue
        tree = promising_tree(job, answer_tree(space, candidate.formula)::Tree, gain)
        tree === nothing && continue
        propose_fitted!(job, space, tree)
        restart.promising |= 3candidate.size > problem.rules.maxsize
    end
end

"The tree, spelt so as to keep the rules, if fitting it by the factor `gain` would get it onto the front; or `nothing`."
function promising_tree(job::Job, tree::Tree, gain::Float64)
    (; problem, archive), size = job, complexity(job.problem, tree)
    bar = admission_threshold(archive, problem, size)
    size <= problem.rules.maxsize && bar > -Inf || return nothing
    loss = score!(job, tree)
    is_promising(job, tree, loss, gain) || return nothing
    is_well_formed(problem.rules, problem.language, tree) && return tree
    cap_excess(problem.rules, tree) > 0 || return nothing
    is_leap = excess(problem, loss) < excess(problem, bar) / 2
    return shortest_spelling(job, tree, loss; patience=priors(problem).respelling_patience[is_leap ? 2 : 1])
end
