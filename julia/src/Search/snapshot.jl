# A search as numbers, strings, lists and dictionaries. The keys are those of the checkpoint format.

function island_from_plain(problem::Problem, data::AbstractDict)
    return island_from_plain(Val(Symbol(data["kind"])), problem, data)::Island
end

"What a job of the next step depends on, apart from its island."
function briefing(search::SearchState)
    (; language, plan), track = search.problem, search.noise_track
    state = Dict{String,Any}(
        "steps" => search.steps,
        "improved_at" => search.improved_at,
        "archive" => to_plain(language, search.archive),
        "sample" => Dict{String,Any}(
            "size" => plan.size, "hard_rows" => copy(plan.hard_rows), "changed_at" => search.replanned_at
        ),
    )
    if track !== nothing
        state["noise"] = merge!(briefing(track), to_plain(track.noise))
        state["noise"]["has_won"] = search.noise_has_won
    end
    return state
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
    follow_track!(search, is_open(search.problem.noise) ? get(state, "noise", nothing) : nothing)
    return search
end

function follow_track!(search::SearchState, ::Nothing)
    search.noise_track, search.noise_has_won = nothing, false
    return nothing
end

function follow_track!(search::SearchState, state::AbstractDict)
    noise, track = noise_from_plain(state), search.noise_track
    search.noise_track = follow!(track !== nothing && track.noise == noise ? track : blank_track(search, noise), state)
    search.noise_has_won = state["has_won"]
    return nothing
end

function snapshot(search::SearchState)
    state, track = add_holdings!(briefing(search), search), search.noise_track
    track === nothing || add_holdings!(state["noise"], track)
    state["seed"], state["evaluations"] = search.seed % Int64, search.evaluations
    state["satisfied_at"] = search.satisfied_at
    state["islands"] = Any[to_plain(search.problem.language, island) for island in search.islands]
    return state
end

"Add what a track holds that no job depends on."
function add_holdings!(state::Dict{String,Any}, track::SearchState)
    (; language) = track.problem
    state["audited_loss"], state["reserve"] = track.audited_loss, to_plain(language, track.reserve)
    state["guesses"] = Any[to_plain(language, tree) for tree in track.guesses]
    return state
end

function take_holdings!(track::SearchState, state::AbstractDict)
    (; language) = track.problem
    track.audited_loss = get(state, "audited_loss", Inf)
    append!(track.reserve, members_from_plain(language, get(state, "reserve", Any[])))
    append!(track.guesses, Tree[from_plain(language, tree) for tree in get(state, "guesses", ())])
    return track
end

"""
The search that `snapshot` described, which goes on as it would have. If the data, the loss or the
rules may have changed, follow with `rescore!` and `take_guesses!`.
"""
function restore(problem::Problem, @nospecialize(team), state::AbstractDict)
    search = follow!(SearchState(; problem, seed=state["seed"] % UInt64, team, islands=Island[]), state)
    search.evaluations, search.satisfied_at = state["evaluations"], state["satisfied_at"]
    take_holdings!(search, state)
    search.noise_track === nothing || take_holdings!(search.noise_track, state["noise"])
    for (index, data) in enumerate(state["islands"])
        push!(search.islands, island_from_plain(track_of(search, index).problem, data))
    end
    return search
end

"Whether the front still ranks as it did. The user's code may read files or global variables. False if time runs out."
function ranks_as_before(search::SearchState, deadline::Deadline)
    (; problem), job = search, job_for(search, 0)
    return all(search.archive) do member
        !has_passed(deadline) && still_obeys_rules(problem, member) || return false
        score(job.scorer, member.tree) == member.loss || return false
        return penalized_loss(job, member.tree, member.loss) == member.penalized_loss
    end
end

"""
Take the search to `problem`: its front's equations become guesses, and its islands are new. If the
loss is `much_the_same`, those that are slow to rebuild stay.
"""
function rescore!(search::SearchState, problem::Problem, much_the_same::Bool=false)
    stands = much_the_same && problem.plan == search.problem.plan && search.noise_track === nothing
    search.noise_track === nothing || append!(search.guesses, known_trees(search.noise_track))
    follow_track!(search, nothing)
    search.problem, search.replanned_at, search.audited_loss = problem, -1, Inf
    fresh = search.team(problem, length(search.islands))
    for (index, island) in enumerate(search.islands)
        stays = stands && typeof(island) === typeof(fresh[index]) && is_worth_keeping(island, problem)
        search.islands[index] = stays ? island : fresh[index]
    end
    return withdraw_front!(search)
end
