"""
Propose the best constant, or else a leaf at random, so that even a search with no time has an equation
no worse than the mean.
"""
function begin_front!(search::SearchState, deadline::Deadline)
    job = job_for(search, 0, deadline)
    for tree in (search.problem.rules.formula, constant_candidate(job), random_candidate(job, 1))
        tree === nothing || propose!(job, is_cut_short(job) ? tree : optimize_constants(job, tree))
        isempty(job.archive) || break
    end
    return absorb!(search, job)
end

"The trees in a row that may lead to nothing, in the search for an exact equation's shortest spelling."
const SHORTENING_PATIENCE = 40

function shorten_exact!(job::Job)
    (; tree, loss) = job.archive[end]
    (; language, rules) = job.problem
    has_identities = is_real(language.domain) && !varies_by_level(tree) && rules.formula === nothing
    shorter = has_identities ? shortest_spelling(job, tree, loss; patience=SHORTENING_PATIENCE) : tree
    shorter === tree || propose!(job, optimize_constants(job, shorter)) || propose!(job, shorter)
    return nothing
end

"Run the next step's jobs for some islands, and return them. Other processes may run the rest."
function run_jobs!(search::SearchState, indices::Vector{Int}, deadline::Deadline, max_evaluations::Int)
    # Islands are the unit of parallelism; BLAS threads would only fight them.
    BLAS.set_num_threads(1)
    renewed = filter(index -> search.steps in (search.replanned_at, track_of(search, index).replanned_at), indices)
    if !isempty(renewed)
        search.islands[renewed] = search.team(search.problem, length(search.islands))[renewed]
    end
    jobs = threaded_map(indices) do index
        track = track_of(search, index)
        job = job_for(track, index, deadline, max_evaluations)
        if index == 1 && has_exact(job) && track.improved_at >= search.steps && !is_cut_short(job)
            shorten_exact!(job)
        end
        is_over(job) || work!(search.islands[index], job)
        return job
    end
    return Vector{Job}(jobs)
end

"Once every job's outcome is absorbed, end the step."
function finish_step!(search::SearchState, deadline::Deadline)
    search.steps += 1
    track = search.noise_track
    if track !== nothing
        track.steps = search.steps
    end
    if !has_passed(deadline)
        audit!(is_solved(search) ? search : leading_track(search), deadline)
        follow_noise!(search, deadline)
    end
    foreach(counted -> take_evaluations!(search, counted), (track, search.noise_track))
    return search
end

take_evaluations!(::SearchState, ::Nothing) = nothing
function take_evaluations!(search::SearchState, track::SearchState)
    search.evaluations, track.evaluations = search.evaluations + track.evaluations, 0
    return nothing
end

"Give every island one job. `max_evaluations` caps this step."
function step!(search::SearchState, deadline::Deadline=NO_DEADLINE; max_evaluations::Int=typemax(Int))
    take_guesses!(search, deadline)
    for (index, job) in enumerate(run_jobs!(search, collect(eachindex(search.islands)), deadline, max_evaluations))
        absorb!(track_of(search, index), job)
    end
    return finish_step!(search, deadline)
end
