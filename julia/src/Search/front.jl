"""
The equations found so far, from the simplest, each fitted to all rows and with its loss on them.
Losses fall strictly, and an exact one has the table's perfect loss as its `penalized_loss`. For a
large table this takes passes over it; `search.archive` is free, but its losses are those of a sample.
"""
function front(search::SearchState, deadline::Deadline=NO_DEADLINE)
    (; problem, archive), result = search, Archive()
    floor, members = table_floor(problem), on_all_rows(search, archive, deadline)
    has_law = any(member -> is_law(problem, member), members)
    for member in members
        # Rounding alone orders the losses of a law and of what misses only its small rows.
        has_law && !is_law(problem, member) && is_within_rounding(floor, member.loss) && continue
        ranked = is_law(problem, member) ? member : Member(member.tree, member.complexity, member.loss)
        admit!(result, floor, ranked)
    end
    return result
end

"Whether a member that has been scored on all rows is exact on them."
is_law(problem::Problem, member::Member) = member.penalized_loss == table_floor(problem).perfect

function on_all_rows(search::SearchState, members::Vector{Member}, deadline::Deadline)
    (; problem, on_table) = search
    is_sampled(problem) || return members
    wanted = tree_hash.(known_trees(search))
    filter!(entry -> first(entry) in wanted, on_table)
    new = filter(member -> !haskey(on_table, tree_hash(member.tree)), members)
    fitted = threaded_map(member -> fitted_to_table(problem, member, deadline), new)
    # A fit that the deadline may have cut short is tried again next time.
    known = has_passed(deadline) ? copy(on_table) : on_table
    for (member, result) in zip(new, fitted)
        known[tree_hash(member.tree)] = result
    end
    return Member[known[tree_hash(member.tree)] for member in members]
end

function fitted_to_table(problem::Problem, member::Member, deadline::Deadline)
    (; data, criterion), (; tree, complexity) = problem, member
    # A batched black box is too slow to tune on all rows.
    if has_scalars(problem) && !(criterion isa BlackBox) && (!is_exact(problem, member) || varies_by_level(tree))
        refitted = optimize_constants(Job(problem, Xoshiro(0); deadline), tree, data)
        tree = still_obeys_rules(problem, Member(refitted, complexity, NaN)) ? refitted : tree
    end
    return member_on_table(problem, tree, complexity, score(Scorer(problem, data), tree))
end

"A member with its loss on all rows, marked as exact only if it is so on all of them."
function member_on_table(problem::Problem, tree::Tree, complexity::Int, loss::Float64)
    is_law = is_exact_on_table(problem, tree, loss)
    return Member(tree, complexity, loss, is_law ? table_floor(problem).perfect : nextfloat(loss))
end

function is_exact_on_all_rows(search::SearchState, member::Member)
    is_exact(search.problem, member) || return false
    return is_law(search.problem, only(on_all_rows(search, [member], NO_DEADLINE)))
end

"Whether new starting values have long found no better fit of the user's formula, under any noise."
function has_best_fit(search::SearchState)
    improved_at = max(search.improved_at, something(search.noise_track, search).improved_at)
    return search.steps >= 2improved_at + 1 + length(constant_places(search.archive[end].tree)) ÷ 3
end

"Whether the fit is exact and has stopped getting shorter, or is the best of a given formula."
function is_settled(search::SearchState)
    (; problem, archive, steps, improved_at) = search
    isempty(archive) && return false
    problem.rules.formula === nothing || return has_best_fit(search)
    # A long formula may well have a shorter form, and so may any other equation that took some finding.
    wait = problem.criterion isa Regression ? (length(archive[end].tree) - 4) ÷ 4 : min(improved_at, 10)
    steps - improved_at >= max(wait, steps_per_iteration(problem)) + improved_at ÷ 4 || return false
    return is_flawless(problem.criterion, search, archive[end])::Bool
end

is_flawless(::Criterion, search::SearchState, member::Member) = is_exact_on_all_rows(search, member)

"An equation that leaves less than this share unexplained is likely an approximation of a law within reach."
const NEARLY_EXACT = 1e-6

"""
Whether the search can end because an equation meets `condition(loss, complexity)` on all rows. Call it
once after each step. A regression first goes on for a little, and for longer if it is nearly exact.
"""
function is_satisfied!(search::SearchState, @nospecialize(condition))
    (; problem, archive, reserve) = search
    meets(member::Member) = condition(member.loss, member.complexity)::Bool
    if !any(member -> meets(member) && meets(only(on_all_rows(search, [member], NO_DEADLINE))), [archive; reserve])
        search.satisfied_at = 0
        return false
    end
    if search.satisfied_at == 0
        search.satisfied_at = search.steps
    end
    problem.criterion isa Regression || return true
    nearly_exact = 0 < unexplained_share(problem, archive) < NEARLY_EXACT
    return search.steps >= search.satisfied_at + (nearly_exact ? 10 + search.satisfied_at : 1)
end
