"One output's search, for the length of a fit."
mutable struct Run
    const search::SearchState
    "The user's early stop, `(loss, complexity) -> Bool`, or `nothing`."
    const condition::Any
    "Of the description and the data, so that a warm start can tell whether they changed."
    const fingerprint::Int
    "The archive as Python last saw it."
    reported::LawSearch.Archive
end

const RUNS = Run[]

run_of(request::Request) = RUNS[request["output"]::Int + 1]

"How far past the time limit saved equations and guesses may still be scored."
const GRACE_SECONDS = 0.5

"Make a search for each of `outputs`, new or from its `state`, and report on each."
function serve(::Val{:start}, request::Request)
    empty!(RUNS)
    began, compiling = time(), compile_seconds()
    description, X, reports = request["description"]::Request, request["X"], Any[]
    # These two differ from one process to the next. What they mean shows in the losses.
    lasting = merge!(copy(description), Request("journal" => Any[], "python_loss" => nothing))
    common = fingerprint(Any[lasting, X], UInt32(0))
    deadline_in(seconds::Float64) = Deadline(began + seconds + compile_seconds() - compiling, STOP)
    is_late() = LawSearch.has_passed(deadline_in(request["seconds"]::Float64 / 2 + GRACE_SECONDS))
    for (index, output::Request) in enumerate(request["outputs"]::Vector{Any})
        y, weights = output["y"], output["weights"]
        problem = invokelatest(build_problem, description, X, y, weights; output=index, is_late)::Problem
        identity = Int(fingerprint(Any[y, weights, output["guesses"]], common))
        deadline = deadline_in(request["seconds"]::Float64 + GRACE_SECONDS)
        search, continues = invokelatest(begin_search, problem, request, output, identity, deadline)::Tuple{SearchState,Bool}
        push!(RUNS, Run(search, invokelatest(early_stop, description), identity, LawSearch.Archive()))
        push!(reports, setindex!(invokelatest(report!, RUNS[end])::Request, continues, "continues"))
    end
    return Request("reports" => reports, "compiling" => compile_seconds() - compiling)
end

function serve(::Val{:finish}, ::Request)
    empty!(RUNS)
    SHRINK_AFTER_REPLY[] = heap_bytes() > 300e6
    return nothing
end

function fingerprint(@nospecialize(value), checksum::UInt32)
    message = Message(value)
    for array in message.arrays
        checksum = GC.@preserve array crc32c(unsafe_wrap(Array, memory(array)...), checksum)
    end
    return crc32c(take!(message.packed), checksum)
end

"Time spent compiling so far, which a time limit does not count."
compile_seconds() = Base.cumulative_compile_time_ns()[1] / 1e9

"The search, and whether it goes on from the saved one with nothing changed."
function begin_search(problem::Problem, request::Request, output::Request, identity::Int, deadline::Deadline)
    state = output["state"]
    search, continues = isnothing(state) ? nothing : restored(problem, state["search"]), false
    if isnothing(search)
        search = SearchState(problem; seed=request["seed"]::Int, islands=request["description"]["search"]["islands"]::Int)
    else
        is_unchanged = scores_as_before(search, deadline)
        continues = is_unchanged && state["fingerprint"] == identity
        continues || rescore!(search, is_unchanged)
    end
    if !continues || state["outdated"]
        isnothing(state) || append!(search.guesses, trees_of(problem, state["front"], "warm_start"))
        append!(search.guesses, reverse!(trees_of(problem, output["guesses"], "guesses")))
    end
    take_guesses!(search, deadline)
    # A step that is already over proposes only the simplest trees, so there is always a front.
    isempty(search.archive) && for job in LawSearch.run_jobs!(search, [1], Deadline(0), typemax(Int))
        LawSearch.absorb!(search, job.archive, job.evaluations)
    end
    return search, continues
end

"The saved search, or `nothing` if it has islands that this version cannot read."
function restored(problem::Problem, @nospecialize(saved))
    try
        return restore(problem, saved)
    catch error
        error isa Union{KeyError,MethodError,TypeError} || rethrow()
        return nothing
    end
end

"The user's code may read files or global variables, which no fingerprint covers. False if time runs out."
function scores_as_before(search::SearchState, deadline::Deadline)
    scorer = Scorer(search.problem)
    return all(search.archive) do member
        LawSearch.has_passed(deadline) && return false
        return LawSearch.still_obeys_rules(search.problem, member) && score(scorer, member.tree) == member.loss
    end
end

function trees_of(problem::Problem, @nospecialize(trees), argument::String)
    return Tree[LawSearch.from_plain(problem.language, tree; argument) for tree in trees::Vector{Any}]
end
