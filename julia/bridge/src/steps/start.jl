"One output's search, for the length of a fit."
mutable struct Run
    const search::SearchState
    "The user's early stop, `(loss, complexity) -> Bool`, or `nothing`."
    const condition::Any
    "Of the description and the data, so that a warm start can tell whether they changed."
    const fingerprint::Int
    const evidence::Evidence
    "The archive and the reserve as Python last saw them."
    reported::Archive
end

const RUNS = Run[]

run_of(request::Request) = RUNS[request["output"]::Int + 1]

"How far past the time limit saved equations and guesses may still be scored."
const GRACE_SECONDS = 0.5

"Make a search for each of `outputs`, new or from its `state`, and report on each."
function serve(::Val{:start}, request::Request)
    empty!(RUNS)
    began, compiling = time(), compile_seconds()
    description, X, reports, notices = request["description"]::Request, request["X"], Any[], String[]
    # These two differ from one process to the next. What they mean shows in the losses.
    lasting = merge!(copy(description), Request("journal" => Any[], "python_loss" => nothing))
    common = fingerprint(Any[lasting, X], UInt32(0))
    deadline_in(seconds::Float64) = Deadline(began + seconds + compile_seconds() - compiling, STOP)
    is_late() = has_passed(deadline_in(request["seconds"]::Float64 / 2 + GRACE_SECONDS))
    for (index, output::Request) in enumerate(request["outputs"]::Vector{Any})
        y, weights = output["y"], output["weights"]
        problem = invokelatest(build_problem, description, X, y, weights; output=index, is_late)::Problem
        identity = Int(fingerprint(Any[y, weights, output["guesses"]], common))
        deadline = deadline_in(request["seconds"]::Float64 + GRACE_SECONDS)
        search, continues = invokelatest(begin_search, problem, request, output, identity, deadline, notices)
        evidence = invokelatest(Evidence, request, index, problem)::Evidence
        push!(RUNS, Run(search, invokelatest(early_stop, description), identity, evidence, Archive()))
        push!(reports, setindex!(invokelatest(report!, RUNS[end])::Request, continues, "continues"))
    end
    return Request("reports" => reports, "notices" => notices, "compiling" => compile_seconds() - compiling)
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

"""
The search, and whether it goes on from the saved one with nothing changed. What the user should know
of that is added to `notices`.
"""
function begin_search(problem::Problem, request::Request, output::Request, identity::Int, deadline::Deadline, notices)
    state = output["state"]
    search = isnothing(state) || isnothing(state["search"]) ? nothing : restored(problem, state["search"], notices)
    continues = false
    if isnothing(search)
        islands = request["description"]["search"]["islands"]::Int
        search = new_search(problem; seed=request["seed"]::Int, islands, deadline)
    else
        is_unchanged = ranks_as_before(search, deadline)
        continues = is_unchanged && state["fingerprint"] == identity
        continues || rescore!(search, problem, is_unchanged)
    end
    if !continues || state["outdated"]
        isnothing(state) || append!(search.guesses, trees_of(problem, state["front"], "warm_start"))
        append!(search.guesses, reverse!(trees_of(problem, output["guesses"], "guesses")))
    end
    isempty(search.archive) && begin_front!(search, deadline)
    return take_guesses!(search, deadline), continues
end

"The saved search, or `nothing` if it has islands that this version cannot read."
function restored(problem::Problem, @nospecialize(saved), notices::Vector{String})
    try
        return restore(problem, saved)
    catch error
        error isa Union{KeyError,MethodError,TypeError,BoundsError,ArgumentError,InexactError} || rethrow()
        push!(notices, "The saved search's islands could not be read. New ones go on from all of its equations.")
        return nothing
    end
end

function trees_of(problem::Problem, @nospecialize(trees), argument::String)
    return Tree[from_plain(problem.language, tree; argument) for tree in trees::Vector{Any}]
end
