# A search as numbers, strings, lists and dictionaries. The keys are those of the checkpoint format.

function island_from_plain(problem::Problem, data::AbstractDict)
    return island_from_plain(Val(Symbol(data["kind"])), problem, data)::Island
end

"What a job of the next step depends on, apart from its island."
function briefing(search::SearchState)
    (; language, plan) = search.problem
    return Dict{String,Any}(
        "steps" => search.steps,
        "improved_at" => search.improved_at,
        "archive" => to_plain(language, search.archive),
        "sample" => Dict{String,Any}(
            "size" => plan.size, "hard_rows" => copy(plan.hard_rows), "changed_at" => search.replanned_at
        ),
    )
end

"Bring a search to where a `briefing` says that another stands."
function follow!(search::SearchState, state::AbstractDict)
    search.steps, search.improved_at = state["steps"], state["improved_at"]
    copy!(search.archive, members_from_plain(search.problem.language, state["archive"]))
    sample = get(state, "sample", nothing)
    sample === nothing && return search
    rows = row_count(search.problem.data)::Int
    plan = SamplePlan(sample["size"], filter(<=(rows), collect(Int, sample["hard_rows"])))
    search.replanned_at = sample["changed_at"]
    if plan != search.problem.plan
        search.problem = replanned(search.problem, plan)
    end
    return search
end

function snapshot(search::SearchState)
    (; language) = search.problem
    state = briefing(search)
    state["seed"], state["evaluations"] = search.seed % Int64, search.evaluations
    state["satisfied_at"], state["audited_loss"] = search.satisfied_at, search.audited_loss
    state["guesses"] = Any[to_plain(language, tree) for tree in search.guesses]
    state["islands"] = Any[to_plain(language, island) for island in search.islands]
    return state
end

"""
The search that `snapshot` described, which goes on as it would have. If the data, the loss or the
rules may have changed, follow with `rescore!` and `take_guesses!`.
"""
function restore(problem::Problem, @nospecialize(team), state::AbstractDict)
    guesses = Tree[from_plain(problem.language, tree) for tree in get(state, "guesses", ())]
    search = follow!(SearchState(; problem, seed=state["seed"] % UInt64, team, islands=Island[], guesses), state)
    search.evaluations, search.satisfied_at = state["evaluations"], state["satisfied_at"]
    search.audited_loss = get(state, "audited_loss", Inf)
    append!(search.islands, Island[island_from_plain(search.problem, data) for data in state["islands"]])
    return search
end

"Whether the front still ranks as it did. The user's code may read files or global variables. False if time runs out."
function ranks_as_before(search::SearchState, deadline::Deadline)
    (; problem), job = search, job_for(search, 0)
    return all(search.archive) do member
        !has_passed(deadline) && still_obeys_rules(problem, member) || return false
        score(job.scorer, member.tree) == member.loss || return false
        is_within_rounding(problem, member.loss) || return true
        return penalized_loss(job, member.tree, member.loss) == member.penalized_loss
    end
end

"""
Take the search to `problem`: its front's equations become guesses, and its islands are new. If the
loss is `much_the_same`, those that are slow to rebuild stay.
"""
function rescore!(search::SearchState, problem::Problem, much_the_same::Bool=false)
    stands = much_the_same && problem.plan == search.problem.plan
    search.problem, search.replanned_at, search.audited_loss = problem, -1, Inf
    fresh = search.team(problem, length(search.islands))
    for (index, island) in enumerate(search.islands)
        stays = stands && typeof(island) === typeof(fresh[index]) && is_worth_keeping(island, problem)
        search.islands[index] = stays ? island : fresh[index]
    end
    return withdraw_front!(search)
end
