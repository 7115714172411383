# An equation is put as a scientist would write it. Its price says which spelling that is.

"""
Fit a tree and propose it, written again if a number has become round or has ceased to be. A new leader is tried in
its other spellings.
"""
function propose_fitted!(job::Job, space::Workspace, tree::Tree)
    (; problem), fitted = job, optimize_constants(job, tree)
    has_changed = count(is_round, fitted) != count(is_round, tree)
    tidied = has_changed ? answer_tree(space, formula_of(space.ops, fitted)) : nothing
    is_tidier = tidied !== nothing && length(tidied) <= length(fitted) && obeys_rules(problem, tidied)
    propose!(job, is_tidier ? tidied : fitted) || return nothing
    leader = job.archive[end].tree
    (leader === fitted || leader === tidied) && weighs_evidence(problem) && restate!(job, space, leader)
    return nothing
end

function restate!(job::Job, space::Workspace, leader::Tree)
    (; problem), formula = job, formula_of(space.ops, leader)
    price = form_price(problem, leader)
    for restated in restatements(space.ops, formula)
        tree = answer_tree(space, restated)
        spend!(space, writing_work(length(leader)))
        tree !== nothing && form_price(problem, tree) < price && obeys_rules(problem, tree) || continue
        is_cut_short(job) || propose!(job, optimize_constants(job, tree))
    end
    phaseless = filter(f -> lacks_phase(problem, f), all_factors(formula))
    foreach(f -> push!(f.arguments[1], term(1e-3)), phaseless)
    phased = isempty(phaseless) || has_exact(job) ? nothing : answer_tree(space, formula)
    phased === nothing || propose!(job, optimize_constants(job, phased))
    return nothing
end

"Coefficients within this share of each other may be one."
const NEARLY_EQUAL = 0.1

"""
The formula with one bracket cleared of fractions, and with each of that bracket's coefficients as 1 in turn; and
with nearly equal coefficients as one.
"""
function restatements(ops::OperatorSet, formula::Sum)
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
    for (place, part) in enumerate(all_sums(formula)), t in filter(is_free, part)
        restated = clone(formula)
        shared_part = all_sums(restated)[place]
        factor_out_number!(shared_part, t.coefficient, NEARLY_EQUAL) || continue
        foreach(inner -> inner.coefficient = sign(inner.coefficient), shared_part[end].factors[end].arguments[1])
        push!(found, normalize!(ops, restated))
    end
    return found
end
