# An equation is put as a scientist would write it. Its price says which spelling that is.

"""
Fit a tree and propose it, written again if a number has become round or has ceased to be. A new leader is tried in
its other spellings.
"""
function propose_fitted!(job::Job, space::Workspace, given::Tree)
    tree = by_midpoints(job.problem, plainest(space, given))
    (; problem), fitted = job, optimize_constants(job, tree)
    has_changed = count(is_round, fitted) != count(is_round, tree)
    tidied = has_changed ? get(legal_trees(space, [formula_of(space.ops, fitted)]), 1, nothing) : nothing
    is_tidier = tidied !== nothing && length(tidied) <= length(fitted)
    propose!(job, is_tidier ? tidied : fitted) || return nothing
    leader = job.archive[end].tree
    (leader === fitted || leader === tidied) && weighs_evidence(problem) && restate!(job, space, leader)
    return nothing
end

"The formulas in the user's operators, but for those that break a rule."
function legal_trees(space::Workspace, formulas::Vector{Sum})
    trees = Union{Nothing,Tree}[answer_tree(space, formula) for formula in formulas]
    spend!(space, sum(formula -> writing_work(rough_size(formula)), formulas; init=0))
    filter!(tree -> tree !== nothing && obeys_rules(space.problem, tree), trees)
    return Tree[by_midpoints(space.problem, tree) for tree in trees]
end

"The cheapest spelling of a tree's brackets that is no longer than it."
function plainest(space::Workspace, tree::Tree)
    spellings = legal_trees(space, pivotings(space.ops, formula_of(space.ops, tree)))
    filter!(spelling -> length(spelling) <= length(tree), spellings)
    isempty(spellings) && return tree
    return argmin(spelling -> form_price(space.problem, spelling), pushfirst!(spellings, tree))
end

function restate!(job::Job, space::Workspace, leader::Tree)
    (; problem), formula = job, formula_of(space.ops, leader)
    price = form_price(problem, leader)
    for tree in legal_trees(space, [pivotings(space.ops, formula); mergings(space.ops, formula)])
        form_price(problem, tree) < price && !is_cut_short(job) && propose!(job, optimize_constants(job, tree))
    end
    phaseless = filter(f -> lacks_phase(problem, f), all_factors(formula))
    (isempty(phaseless) || has_exact(job)) && return nothing
    foreach(f -> push!(f.arguments[1], term(1e-3)), phaseless)
    foreach(tree -> propose!(job, optimize_constants(job, tree)), legal_trees(space, [formula]))
    return nothing
end

"The formula with one bracket cleared of fractions, and with each of that bracket's coefficients as 1 in turn."
function pivotings(ops::OperatorSet, formula::Sum)
    found = Sum[]
    for (place, bracket) in enumerate(all_factors(formula))
        bracket.origin == GROUP && isinteger(bracket.power) || continue
        for pivot in eachindex(bracket.arguments[1])
            restated = clone(formula)
            inner = all_factors(restated)[place].arguments[1]
            divide_through!(inner, Term(abs(inner[pivot].coefficient), lowest_powers(inner).factors, false))
            push!(found, normalize!(ops, restated))
        end
    end
    return found
end

"Coefficients within this share of each other may be one."
const NEARLY_EQUAL = 0.1

"The formula with the nearly equal coefficients of one sum as one."
function mergings(ops::OperatorSet, formula::Sum)
    found = Sum[]
    for (place, part) in enumerate(all_sums(formula)), t in filter(is_free, part)
        restated = clone(formula)
        merged = all_sums(restated)[place]
        factor_out_number!(merged, t.coefficient, NEARLY_EQUAL) || continue
        foreach(inner -> inner.coefficient = sign(inner.coefficient), merged[end].factors[end].arguments[1])
        push!(found, normalize!(ops, restated))
    end
    return found
end

"Some other spellings of a tree, and some of its parts, that keep the rules."
function variants(job::Job, problem::Problem, tree::Tree)
    return with_workspace(problem, job.rng, 1; job.deadline) do space
        formula = formula_of(space.ops, tree)
        found = [pivotings(space.ops, formula); mergings(space.ops, formula)]
        for move! in (rewrite!, rewrite!, delete_part!)
            changed = clone(formula)
            !isempty(changed) && move!(space, changed) && push!(found, normalize!(space.ops, changed))
        end
        trees = legal_trees(space, found)
        spend!(job, space.fitter)
        return trees
    end
end
