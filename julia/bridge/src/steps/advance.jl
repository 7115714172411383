"Take one step, within `seconds` and `evaluations`."
function serve(::Val{:step}, request::Request)
    run, compiling = run_of(request), compile_seconds()
    step!(run.search, deadline_of(request); max_evaluations=request["evaluations"]::Int)
    report = report!(run)
    report["compiling"] = compile_seconds() - compiling
    return report
end

deadline_of(request::Request) = Deadline(time() + request["seconds"]::Float64, STOP)

"How far the search has come. Equations are included only if they have changed."
function report!(run::Run)
    (; search, condition) = run
    (; problem, archive) = search
    report = Request("iterations" => LawSearch.iterations(search), "evaluations" => search.evaluations)
    report["finished"] = is_settled(search) || (!isnothing(condition) && meets(condition, search))
    if archive != run.reported
        run.reported = copy(archive)
        # On a large table the front costs a pass over all rows, so it waits to be asked for.
        if problem.ranking_data === problem.data
            report["front"] = front_rows(problem, front(search))
        else
            report["leaders"] = front_rows(problem, archive)
        end
    end
    return report
end

function meets(@nospecialize(condition), search::SearchState)
    try
        return LawSearch.is_satisfied!(search, condition)
    catch error
        throw(InputError("early_stop_condition", explain(error)))
    end
end

function front_rows(problem::Problem, members::LawSearch.Archive)
    return map(members) do (; tree, complexity, loss)
        row = Request("tree" => encode_tree(problem.language, tree), "complexity" => complexity, "loss" => loss)
        setindex!(row, LawSearch.fitted_rows(problem), "fitted_rows")
    end
end

"The front on all rows, and the state to go on from."
function serve(::Val{:results}, request::Request)
    (; search, fingerprint) = run_of(request)
    state = Request("search" => snapshot(search), "fingerprint" => fingerprint)
    rows = front_rows(search.problem, front(search))
    return Request("front" => rows, "state" => state)
end

serve(::Val{:failures}, ::Request) = String[text for run in RUNS for text in failures(run.search.problem)]
