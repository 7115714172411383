"""
The equations found so far, from the simplest, each with its loss on all rows. Losses fall strictly.
For a large table this takes a pass over it for each new equation; `search.archive` is free, but its
losses are those of a sample.
"""
function front(search::SearchState)
    (; problem, archive) = search
    result = Archive()
    for member in scored_on_all_rows(search, archive)
        admit!(result, problem, Member(member.tree, member.complexity, member.loss))
    end
    filter!(entry -> any(member -> tree_hash(member.tree) == first(entry), archive), search.scored)
    return result
end

function scored_on_all_rows(search::SearchState, members::Vector{Member})
    (; problem, scored) = search
    problem.ranking_data === problem.data && return members
    new = filter(member -> !haskey(scored, tree_hash(member.tree)), members)
    for (member, result) in zip(new, threaded_map(member -> on_all_rows(search, member), new))
        scored[tree_hash(member.tree)] = result
    end
    return [scored[tree_hash(member.tree)] for member in members]
end

"The few rows that rank candidates do not pin constants down as well as a large table can."
function refits(problem::Problem)
    (; loss, language) = problem
    is_least_squares = loss isa Objective && loss.row_loss isa SquaredError && is_real(language.domain)
    return problem.tune_constants && (is_real(problem) || is_least_squares)
end

"How many rows the constants on the front are fitted to."
function fitted_rows(problem::Problem)::Int
    return refits(problem) ? min(row_count(problem.data), MOST_FITTED_ROWS) : row_count(problem.ranking_data)
end

function on_all_rows(search::SearchState, member::Member)
    (; problem) = search
    refit = refits(problem) && !is_exact(problem, member.loss)
    scorer = Scorer(problem, problem.data)
    for tree in (refit ? refitted(Job(search, 0), member.tree) : member.tree, member.tree)
        loss = score(scorer, tree)
        isfinite(loss) && return Member(tree, member.complexity, loss)
    end
    return Member(member.tree, member.complexity, Inf)
end

"Whether `condition(loss, complexity)` holds for an equation, with its loss on all rows."
function any_equation(@nospecialize(condition), search::SearchState)
    meets(member::Member) = condition(member.loss, member.complexity)::Bool
    return any(member -> meets(member) && meets(only(scored_on_all_rows(search, [member]))), search.archive)
end

"Whether the fit is exact and has stopped getting shorter."
function is_settled(search::SearchState)
    (; problem, steps, improved_at) = search
    isempty(search.archive) && return false
    # A long formula may well have a shorter form, and so may any other equation that took some finding.
    wait = is_real(problem) ? (length(search.archive[end].tree) - 4) ÷ 4 : min(improved_at, 10)
    steps - improved_at >= max(wait, steps_per_iteration(problem)) + improved_at ÷ 4 || return false
    return any_equation((loss, _) -> is_exact(problem, loss), search)
end

"""
Whether the search can end because an equation meets `condition(loss, complexity)`. Call it once
after each step. A search for real laws first goes on for a little, since the first equation to get
there is often a long approximation of a law that is within reach.
"""
function is_satisfied!(search::SearchState, @nospecialize(condition))
    any_equation(condition, search) || return (search.satisfied_at = 0; false)
    search.satisfied_at == 0 && (search.satisfied_at = search.steps)
    is_real(search.problem) || return true
    nearly_exact = 0 < unexplained_share(search.problem, search.archive) < 1e-6
    return search.steps >= search.satisfied_at + (nearly_exact ? 10 + search.satisfied_at : 1)
end
