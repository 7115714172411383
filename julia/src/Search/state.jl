const DEFAULT_ISLANDS = 16

"The whole state of a search. A seed gives one result on any number of threads."
Base.@kwdef mutable struct SearchState
    problem::Problem
    const seed::UInt64
    "`team(problem, count)` makes new islands."
    const team::Any
    const islands::Vector{Island}
    const archive::Archive = Archive()
    const reserve::Vector{Member} = Member[]
    "Trees that have yet to be tried for the archive, last first. Only a deadline leaves any."
    const guesses::Vector{Tree} = Tree[]
    steps::Int = 0
    evaluations::Int = 0
    "The last step that changed the most accurate member."
    improved_at::Int = 0
    "The step since which the user's stopping condition has held, or 0."
    satisfied_at::Int = 0
    "The last step after which the ranking rows changed, or -1. The next one begins with new islands."
    replanned_at::Int = -1
    "The most accurate member's loss on all rows, when that was last checked."
    audited_loss::Float64 = Inf
    "Members of the archive as fitted to all rows, by `tree_hash`."
    const on_table::Dict{UInt,Member} = Dict{UInt,Member}()
    "The model of noise that `problem` is under."
    const noise::Noise = NORMAL_NOISE
    "The same search under the likeliest other noise, on some of these islands; and whether that noise has won."
    noise_track::Union{Nothing,SearchState} = nothing
    noise_has_won::Bool = false
end

"A search of a problem by the team that suits it. `Strategies/team.jl` has the method."
function new_search end

"Iterations done so far."
iterations(search::SearchState) = search.steps / steps_per_iteration(search.problem)

"The job of island `index` in the next step. `max_evaluations` is shared among the islands."
function job_for(search::SearchState, index::Int, deadline::Deadline=NO_DEADLINE, max_evaluations::Int=typemax(Int))
    (; problem, steps), count = search, length(search.islands)
    work = problem.effort * ITERATION_WORK / steps_per_iteration(problem) / count
    rng = Xoshiro(hash(index, hash(steps, search.seed)))
    share = cld(max_evaluations, count)
    return Job(problem, rng; step=steps, archive=copy(search.archive), deadline, work, max_evaluations=share)
end

"Merge one job's outcome. Jobs are merged in island order."
absorb!(search::SearchState, job::Job) = absorb!(search, job.archive, job.reserve, job.evaluations)

function absorb!(search::SearchState, archive::Archive, reserve::Vector{Member}, evaluations::Int)
    for member in archive
        if admit!(search.archive, search.problem.floor, member) && member === search.archive[end]
            search.improved_at = search.steps + 1
        end
    end
    foreach(member -> set_aside!(search.reserve, search.problem, search.archive, member), reserve)
    search.evaluations += evaluations
    return nothing
end

"Try the search's guesses until the deadline, and past it only for as long as the front is empty."
function take_guesses!(search::SearchState, deadline::Deadline=NO_DEADLINE)
    unique!(tree_hash, search.guesses)
    while !isempty(search.guesses) && (isempty(search.archive) || !has_passed(deadline))
        job, guess = job_for(search, 0, deadline), pop!(search.guesses)
        # The evidence might prefer round numbers that the data reject, so where it ranks, only the fit is proposed.
        is_fitted_first = search.problem.criterion isa Regression && weighs_evidence(search.problem)
        is_fitted_first || propose!(job, guess)
        tuned = obeys_rules(search.problem, guess) && !is_cut_short(job) ? optimize_constants(job, guess) : guess
        (is_fitted_first || tuned != guess) && propose!(job, obeys_rules(search.problem, tuned) ? tuned : guess)
        absorb!(search, job)
    end
    return search
end

known_trees(search::SearchState) = Tree[member.tree for member in [search.reserve; search.archive]]

"Make the front's equations guesses, to be scored again."
function withdraw_front!(search::SearchState)
    append!(search.guesses, known_trees(search))
    foreach(empty!, (search.archive, search.reserve, search.on_table))
    return search
end

"Run `f` on each item, on all threads, and return the results in order."
function threaded_map(@nospecialize(f), items::AbstractVector)
    results, next = Vector{Any}(undef, length(items)), Threads.Atomic{Int}(1)
    workers = map(1:min(Threads.nthreads(), length(items))) do _
        Threads.@spawn while (i = Threads.atomic_add!(next, 1)) <= length(items)
            results[i] = f(items[i])
        end
    end
    try
        @sync foreach(worker -> Base.@sync_add(worker), workers)
    catch errors
        throw(first(errors).task.exception)
    end
    return results
end
