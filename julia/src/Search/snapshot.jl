function to_plain(language::Language, members::Vector{Member})
    return map(members) do (; tree, complexity, loss, penalized_loss)
        plain = to_plain(language, tree)
        Dict{String,Any}("tree" => plain, "complexity" => complexity, "loss" => loss, "merit" => penalized_loss)
    end
end

function members_from_plain(language::Language, rows::AbstractVector)
    return Member[Member(from_plain(language, r["tree"]), r["complexity"], r["loss"], r["merit"]) for r in rows]
end

function island_from_plain(problem::Problem, data::AbstractDict)
    return island_from_plain(Val(Symbol(data["kind"])), problem, data)::Island
end

"The state of a search as numbers, strings, lists and dictionaries."
function snapshot(search::SearchState)
    language = search.problem.language
    return Dict{String,Any}(
        "seed" => search.seed % Int64,
        "steps" => search.steps,
        "evaluations" => search.evaluations,
        "improved_at" => search.improved_at,
        "satisfied_at" => search.satisfied_at,
        "archive" => to_plain(language, search.archive),
        "guesses" => Any[to_plain(language, tree) for tree in search.guesses],
        "islands" => Any[to_plain(language, island) for island in search.islands],
    )
end

"""
    restore(problem, state)

The search that `snapshot` described, which goes on as it would have. If the data, the loss or the
rules may have changed, follow with `rescore!` and `take_guesses!`.
"""
function restore(problem::Problem, state::AbstractDict)
    islands = Island[island_from_plain(problem, data) for data in state["islands"]]
    archive = members_from_plain(problem.language, state["archive"])
    counts = (Int(state[key])::Int for key in ("steps", "evaluations", "improved_at", "satisfied_at"))
    guesses = Tree[from_plain(problem.language, tree) for tree in get(state, "guesses", ())]
    return SearchState(problem, state["seed"] % UInt64, islands, archive, guesses, counts..., Dict())
end

"""
Make the front's equations guesses, to be scored again, and start new islands. If the loss is
`much_the_same`, those that are slow to rebuild stay.
"""
function rescore!(search::SearchState, much_the_same::Bool=false)
    append!(search.guesses, [member.tree for member in search.archive])
    empty!(search.archive)
    fresh = team(search.problem, length(search.islands))
    for (index, island) in enumerate(search.islands)
        stays = much_the_same && typeof(island) === typeof(fresh[index]) && is_worth_keeping(island, search.problem)
        stays || (search.islands[index] = fresh[index])
    end
    return search
end
