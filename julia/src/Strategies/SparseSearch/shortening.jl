"""
The formula's complexity in the user's operators, or `nothing` if it breaks a rule other than size.
If `lenient`, a broken rule only adds to it: such a formula is no answer, but may lead to one.
"""
function written_size(space::Workspace, formula::Sum, lenient::Bool)
    (; rules, language) = space.problem
    tree = answer_tree(space, formula)
    tree === nothing && return nothing
    spend!(space, writing_work(length(tree)))
    is_well_formed(rules, language, tree) && return complexity(rules, tree)
    return lenient ? complexity(rules, tree) + space.priors.broken_rule_nodes : nothing
end

"Drop a part or settle some numbers of an exact formula. True if it is still exact."
function prune_exact!(space::Workspace, formula::Sum)
    (; ops, rng), kind = space, weighted_choice(space.rng, space.priors.shortening_odds)
    kind == 5 || (delete_part!, delete_part!, change_function!, replace_factors!)[kind](space, formula) || return false
    if kind == 1 && !isempty(normalize!(ops, formula))
        add_constant!(space, formula)
    end
    values, loss = fit_formula!(space, release!(normalize!(ops, formula)); iterations=20, tolerance=0.05)
    is_at_floor(space, loss) || return false
    # Rounding hides which numbers are redundant, so cuts are judged against a coarser loss.
    prune!(space, values, loss * log_uniform(space, 1e10, 1e18), 0.1, false; most=rand(rng, 1:6))
    _, loss = fit_formula!(space, normalize!(ops, settle!(formula)); iterations=20, tolerance=0.05)
    return is_at_floor(space, loss)
end

"A short form of an exact formula, and its size. A few rows are enough to tell that it stays exact."
function shortened(space::Workspace, formula::Sum, size::Int, weighting::Weighting)
    return with_workspace(space.problem, space.rng, 1, weighting; deadline=with_time_to_finish(space.deadline)) do small
        result = walk_to_shortest(small, formula, size)
        spend!(space, small.fitter.tape.work)
        return result
    end
end

"The most steps of a walk without a gain, and how many nodes it may climb above its best."
const MOST_IDLE_STEPS, HIGHEST_CLIMB = 160, 8

"A Metropolis walk through rewrites and prunings."
function walk_to_shortest(space::Workspace, formula::Sum, size::Int)
    best, least, idle = formula, size, 0
    while idle < min(4least, MOST_IDLE_STEPS) && !has_passed(space.deadline)
        trial, idle = clone(formula), idle + 1
        spend!(space, SHORTENING_STEP_WORK)
        (chance(space, space.priors.shorten_by_rewriting) ? rewrite! : prune_exact!)(space, trial) || continue
        trial_size = written_size(space, trial, true)
        trial_size !== nothing && trial_size <= min(size - 2log(rand(space.rng)), least + HIGHEST_CLIMB) || continue
        # A rewrite can narrow the domain, as when a root of a product is split.
        is_at_floor(space, fit_formula!(space, trial; iterations=4)[2]) || continue
        formula, size = trial, trial_size
        if size < least
            best, least, idle = formula, size, 0
        end
    end
    return best, least
end
