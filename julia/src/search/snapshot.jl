function to_plain(language::Language, members::Vector{Member})
    return map(members) do (; tree, complexity, loss, merit)
        plain = to_plain(language, tree)
        Dict{String,Any}("tree" => plain, "complexity" => complexity, "loss" => loss, "merit" => merit)
    end
end

function members_from_plain(language::Language, rows::AbstractVector)
    return Member[Member(from_plain(language, r["tree"]), r["complexity"], r["loss"], r["merit"]) for r in rows]
end

function island_from_plain(problem::Problem, data::AbstractDict)
    return island_from_plain(Val(Symbol(data["kind"])), problem, data)::Island
end

"The state of a search as numbers, strings, lists and dictionaries."
function snapshot(search::Search)
    language = search.problem.language
    return Dict{String,Any}(
        "seed" => search.seed % Int64,
        "steps" => search.steps,
        "evaluations" => search.evaluations,
        "improved_at" => search.improved_at,
        "satisfied_at" => search.satisfied_at,
        "archive" => to_plain(language, search.archive),
        "islands" => Any[to_plain(language, island) for island in search.islands],
    )
end

"""
    restore(problem, state; rescore=false)

The search that `snapshot` described, which goes on as it would have. Pass `rescore=true` if the
data, the loss or the rules may have changed.
"""
function restore(problem::Problem, state::AbstractDict; rescore::Bool=false)
    islands = Island[island_from_plain(problem, data) for data in state["islands"]]
    archive = members_from_plain(problem.language, state["archive"])
    counts = (Int(state[key])::Int for key in ("steps", "evaluations", "improved_at", "satisfied_at"))
    search = Search(problem, state["seed"] % UInt64, islands, archive, counts..., Dict())
    rescore && rescore!(search)
    return search
end

function rescore!(search::Search)
    trees = [member.tree for member in search.archive]
    empty!(search.archive)
    add_guesses!(search, trees)
    # A new problem may call for other proposers.
    fresh = team(search.problem, length(search.islands))
    for (index, island) in enumerate(search.islands)
        typeof(island) === typeof(fresh[index]) || (search.islands[index] = fresh[index])
        rescore!(search.islands[index], search.problem)
    end
end
