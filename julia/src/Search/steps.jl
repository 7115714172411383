"The work of one iteration, over all islands."
const ITERATION_WORK = 1e8

const DEFAULT_ISLANDS = 16

"The whole state of a search. A seed gives one result on any number of threads."
mutable struct SearchState
    const problem::Problem
    const seed::UInt64
    const islands::Vector{Island}
    const archive::Archive
    "Trees that have yet to be tried for the archive, last first. Only a deadline leaves any."
    const guesses::Vector{Tree}
    steps::Int
    evaluations::Int
    "The last step that changed the most accurate member."
    improved_at::Int
    "The step since which the user's stopping condition has held, or 0."
    satisfied_at::Int
    "Members of the archive as scored on all rows, by `tree_hash`."
    const scored::Dict{UInt,Member}
end

"""
    SearchState(problem; seed, islands, guesses)

Guesses are tuned and put on the front at once, from where they reach every island.
"""
function SearchState(problem::Problem; seed::Integer=0, islands::Int=DEFAULT_ISLANDS, guesses=Tree[])
    return take_guesses!(SearchState(problem, seed % UInt64, team(problem, islands), collect(Tree, guesses)))
end

function SearchState(problem::Problem, seed::UInt64, islands::Vector{Island}, guesses::Vector{Tree})
    return SearchState(problem, seed, islands, Archive(), guesses, 0, 0, 0, 0, Dict())
end

"Try the search's guesses until the deadline, and past it only for as long as the front is empty."
function take_guesses!(search::SearchState, deadline::Deadline=Deadline())
    unique!(tree_hash, search.guesses)
    while !isempty(search.guesses) && (isempty(search.archive) || !has_passed(deadline))
        job, guess = Job(search, 0, deadline), pop!(search.guesses)
        propose!(job, guess)
        tuned = obeys_rules(search.problem, guess) ? optimize_constants(job, guess) : guess
        tuned === guess || propose!(job, tuned)
        absorb!(search, job.archive, job.evaluations)
    end
    return search
end

"Objectives may be slow, so their steps are short: progress and checkpoints come between steps."
steps_per_iteration(problem::Problem) = is_opaque(problem.loss) ? clamp(ceil(Int, 16problem.effort), 1, 16) : 1

"Iterations done so far."
iterations(search::SearchState) = search.steps / steps_per_iteration(search.problem)

"The job of island `index` in the next step. `max_evaluations` is shared among the islands."
function Job(search::SearchState, index::Int, deadline::Deadline=Deadline(), max_evaluations::Int=typemax(Int))
    (; problem, steps) = search
    count = length(search.islands)
    rng = Xoshiro(hash(index, hash(steps, search.seed)))
    work = problem.effort * ITERATION_WORK / steps_per_iteration(problem) / count
    share = cld(max_evaluations, count)
    return Job(problem, rng, steps, copy(search.archive), deadline, Scorer(problem), work, 0, share)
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

"Run the next step's jobs for some islands, and return them. Other processes may run the rest."
function run_jobs!(search::SearchState, indices::Vector{Int}, deadline::Deadline, max_evaluations::Int)
    # Islands are the unit of parallelism; BLAS threads would only fight them.
    BLAS.set_num_threads(1)
    jobs = threaded_map(indices) do index
        job = Job(search, index, deadline, max_evaluations)
        # Even a search with no time left returns an equation.
        isempty(job.archive) && foreach(tree -> propose!(job, tree), simplest_trees(job))
        is_over(job) || work!(search.islands[index], job)
        return job
    end
    return Vector{Job}(jobs)
end

"Merge one job's outcome. Jobs are merged in island order, and then `steps` goes up by one."
function absorb!(search::SearchState, archive::Archive, evaluations::Int)
    for member in archive
        admitted = admit!(search.archive, search.problem, member)
        admitted && member === search.archive[end] && (search.improved_at = search.steps + 1)
    end
    search.evaluations += evaluations
    return nothing
end

"Give every island one job. `max_evaluations` caps this step."
function step!(search::SearchState, deadline::Deadline=Deadline(); max_evaluations::Int=typemax(Int))
    take_guesses!(search, deadline)
    for job in run_jobs!(search, collect(eachindex(search.islands)), deadline, max_evaluations)
        absorb!(search, job.archive, job.evaluations)
    end
    search.steps += 1
    return search
end

function team end
