# A step shared among machines. Every engine holds the problem. Workers run jobs for their own
# islands; the coordinator runs none, and merges their finds in island order as `step!` would.

"What a worker needs for the next step, apart from its islands."
serve(::Val{:briefing}, request::Request) = briefing(take_guesses!(run_of(request).search, deadline_of(request)))

serve(::Val{:count_islands}, request::Request) = length(run_of(request).search.islands)

"Run the jobs of `islands` for the step in `briefing`. Gives each one's finds, reserve and evaluations."
function serve(::Val{:jobs}, request::Request)
    search = follow!(run_of(request).search, request["briefing"]::Request)
    jobs = run_jobs!(search, islands_of(request), deadline_of(request), request["evaluations"]::Int)
    return map(islands_of(request), jobs) do index, job
        finds = filter(!in(track_of(search, index).archive), job.archive)
        Any[to_plain(search.problem.language, finds), to_plain(search.problem.language, job.reserve), job.evaluations]
    end
end

"End the step, given the `outcomes` of all islands."
function serve(::Val{:merge}, request::Request)
    run = run_of(request)
    search = run.search
    members(rows) = members_from_plain(search.problem.language, rows::Vector{Any})
    for (index, (finds, reserve, evaluations)) in enumerate(request["outcomes"]::Vector{Any})
        absorb!(track_of(search, index), members(finds), members(reserve), evaluations::Int)
    end
    finish_step!(search, deadline_of(request))
    return report!(run)
end

function serve(::Val{:export_islands}, request::Request)
    (; problem, islands) = run_of(request).search
    return Any[to_plain(problem.language, islands[index]) for index in islands_of(request)]
end

function serve(::Val{:import_islands}, request::Request)
    (; search) = run_of(request)
    (; islands) = search
    for (index, state) in zip(islands_of(request), request["states"]::Vector{Any})
        # A resumed search may have more islands than a new one.
        index > length(islands) && resize!(islands, index)
        islands[index] = island_from_plain(track_of(search, index).problem, state)
    end
end

islands_of(request::Request) = Int[index + 1 for index in request["islands"]::Vector{Any}]
