"Take one step, within `seconds` and `evaluations`."
function serve(::Val{:step}, request::Request)
    run, compiling = run_of(request), compile_seconds()
    step!(run.search, deadline_of(request); max_evaluations=request["evaluations"]::Int)
    report = report!(run)
    report["compiling"] = compile_seconds() - compiling
    return report
end

function deadline_of(request::Request, grace::Float64=0.0)
    return Deadline(time() + get(request, "seconds", Inf)::Float64 + grace, STOP)
end

"How far the search has come. Equations are included only if they have changed."
function report!(run::Run)
    (; search, condition) = run
    track = leading_track(search)
    (; problem, archive, reserve) = track
    report = Request("iterations" => iterations(search), "evaluations" => search.evaluations)
    report["finished"] = is_settled(search) || (!isnothing(condition) && meets(condition, search))
    known = [archive; reserve]
    if known != run.reported
        run.reported = known
        # On a large table the front costs a pass over all rows, so it waits to be asked for.
        if !is_sampled(problem)
            report["front"] = front_rows(problem, standings(track))
        else
            report["leaders"] = front_rows(problem, archive)
        end
    end
    return report
end

function meets(@nospecialize(condition), search::SearchState)
    try
        return is_satisfied!(search, condition)
    catch error
        throw(InputError("early_stop_condition", explain(error)))
    end
end

"How far past the time limit the front's constants may still be fitted to all rows. Each gets one step in any case."
const REFITTING_SECONDS = 1.0

"The front on all rows, the findings, and the state to go on from."
function serve(::Val{:results}, request::Request)
    (; search, fingerprint, evidence) = run_of(request)
    state = Request("search" => snapshot(search), "fingerprint" => fingerprint)
    return setindex!(results_of(evidence, search, deadline_of(request, REFITTING_SECONDS)), state, "state")
end

serve(::Val{:failures}, ::Request) = String[text for run in RUNS for text in failures(run.search.problem)]
