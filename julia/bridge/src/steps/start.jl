"One output's search, for the length of a fit."
mutable struct Run
    const search::Search
    "The user's early stop, `(loss, complexity) -> Bool`, or `nothing`."
    const condition::Any
    "Of the description and the data, so that a warm start can tell whether they changed."
    const fingerprint::Int
    "The archive as Python last saw it."
    reported::LawSearch.Archive
end

const RUNS = Run[]

run_of(request::Request) = RUNS[request["output"]::Int + 1]

"Make a search for each of `outputs`, new or from its `state`, and report on each."
function serve(::Val{:start}, request::Request)
    empty!(RUNS)
    began, compiling = time(), compile_seconds()
    description, X = request["description"]::Request, request["X"]
    common = fingerprint(Any[description, X], UInt32(0))
    for (index, output::Request) in enumerate(request["outputs"]::Vector{Any})
        y, weights = output["y"], output["weights"]
        problem = invokelatest(build_problem, description, X, y, weights; output=index)::Problem
        identity = Int(fingerprint(Any[y, weights, output["guesses"]], common))
        deadline = Deadline(began + request["seconds"]::Float64 + compile_seconds() - compiling, STOP)
        search = invokelatest(begin_search, problem, request, output, identity, deadline)::Search
        push!(RUNS, Run(search, invokelatest(early_stop, description), identity, LawSearch.Archive()))
    end
    reports = Any[invokelatest(report!, run) for run in RUNS]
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

function begin_search(problem::Problem, request::Request, output::Request, identity::Int, deadline::Deadline)
    state = output["state"]
    search = isnothing(state) ? nothing : resumed(problem, state::Request, identity)
    is_current = !isnothing(search) && state["fingerprint"] == identity && !state["outdated"]
    if isnothing(search)
        search = Search(problem; seed=request["seed"]::Int, islands=request["description"]["search"]["islands"]::Int)
    end
    if !is_current
        isnothing(state) || append!(search.guesses, trees_of(problem, state["front"], "warm_start"))
        append!(search.guesses, reverse!(trees_of(problem, output["guesses"], "guesses")))
    end
    take_guesses!(search, deadline)
    # A step that is already over proposes only the simplest trees, so there is always a front.
    isempty(search.archive) && for job in LawSearch.run_jobs!(search, [1], Deadline(0), typemax(Int))
        LawSearch.absorb!(search, job.archive, job.evaluations)
    end
    return search
end

"The saved search, or `nothing` if it has islands that this version cannot read."
function resumed(problem::Problem, state::Request, identity::Int)
    search = try
        restore(problem, state["search"])
    catch error
        error isa Union{KeyError,MethodError,TypeError} || rethrow()
        return nothing
    end
    scores_alike = scores_as_before(search)
    return scores_alike && state["fingerprint"] == identity ? search : rescore!(search, scores_alike)
end

"A loss may read files or global variables, which no fingerprint covers."
function scores_as_before(search::Search)
    (; problem, archive) = search
    scorer = LawSearch.Scorer(problem)
    ends = union(first(archive, 1), last(archive, 1))
    return all(member -> LawSearch.score(scorer, member.tree) == member.loss, ends)
end

function trees_of(problem::Problem, @nospecialize(trees), argument::String)
    return Tree[LawSearch.from_plain(problem.language, tree; argument) for tree in trees::Vector{Any}]
end
