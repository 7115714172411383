# A step shared among machines. Every engine holds the problem. Workers run jobs for their own
# islands; the coordinator runs none, and merges their finds in island order as `step!` would.

"What a worker needs for the next step, apart from its islands."
function serve(::Val{:briefing}, request::Request)
    (; problem, archive, steps) = take_guesses!(run_of(request).search, deadline_of(request))
    return Request("steps" => steps, "archive" => LawSearch.to_plain(problem.language, archive))
end

serve(::Val{:count_islands}, request::Request) = length(run_of(request).search.islands)

"Run the jobs of `islands` for the step in `briefing`. Gives each one's finds and evaluations."
function serve(::Val{:jobs}, request::Request)
    search = run_of(request).search
    language, briefing = search.problem.language, request["briefing"]::Request
    search.steps = briefing["steps"]
    copy!(search.archive, LawSearch.members_from_plain(language, briefing["archive"]))
    jobs = LawSearch.run_jobs!(search, islands_of(request), deadline_of(request), request["evaluations"]::Int)
    return map(jobs) do job
        finds = filter(!in(search.archive), job.archive)
        Any[LawSearch.to_plain(language, finds), job.evaluations]
    end
end

"End the step, given the `outcomes` of all islands."
function serve(::Val{:merge}, request::Request)
    run = run_of(request)
    search = run.search
    for (finds, evaluations) in request["outcomes"]::Vector{Any}
        LawSearch.absorb!(search, LawSearch.members_from_plain(search.problem.language, finds), evaluations::Int)
    end
    search.steps += 1
    return report!(run)
end

function serve(::Val{:export_islands}, request::Request)
    (; problem, islands) = run_of(request).search
    return Any[LawSearch.to_plain(problem.language, islands[index]) for index in islands_of(request)]
end

function serve(::Val{:import_islands}, request::Request)
    (; problem, islands) = run_of(request).search
    for (index, state) in zip(islands_of(request), request["states"]::Vector{Any})
        # A resumed search may have more islands than a new one.
        index > length(islands) && resize!(islands, index)
        islands[index] = LawSearch.island_from_plain(problem, state)
    end
end

islands_of(request::Request) = Int[index + 1 for index in request["islands"]::Vector{Any}]
