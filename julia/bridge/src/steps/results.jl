# A search's conclusion as plain data, so that a checkpoint is a whole model.

"What one output's equations are judged on. The fields are those of a `start` request and its output."
mutable struct Evidence
    const request::Request
    const output::Request
    const index::Int
    const guesses::Vector{Tree}
    "How many rows the user gave, and which of them the problem holds, unless that is all."
    const rows::Int
    const held_rows::Union{Nothing,Vector{Int}}
    "The problem on the rows as measured, if the search is of smoothed ones; and the held-out rows. Made on first use."
    tables::Any
    "By `tree_hash`, under `noise`."
    const figures::Dict{UInt,Request}
    noise::Union{Nothing,Noise}
end

function Evidence(request::Request, index::Int, problem::Problem)
    # Not the table itself, of which the problem has a copy.
    light(fields::Request) = filter(entry -> !(first(entry) in ("X", "y", "weights", "outputs", "state")), fields)
    output = request["outputs"][index]::Request
    rows, guesses = size(output["y"], 1)::Int, trees_of(problem, output["guesses"], "guesses")
    held = row_count(problem.data)::Int < rows ? findall(>(0), convert(Vector{Float64}, output["weights"])) : nothing
    return Evidence(light(request), light(output), index, guesses, rows, held, nothing, Dict(), nothing)
end

function other_tables(evidence::Evidence, problem::Problem)
    (; request, output, index), description = evidence, evidence.request["description"]::Request
    X, X_val = get(request, "X_measured", nothing), get(request, "X_val", nothing)
    measured = X === nothing ? nothing : build_problem(description, X, output["y_measured"], nothing; output=index)
    X_val === nothing && return measured, nothing
    weights = problem.data.weights === nothing ? nothing : ones(length(output["y_val"])::Int)
    return measured, invokelatest(read_dataset, Dialect(description), X_val, output["y_val"], weights)
end

function results_of(evidence::Evidence, search::SearchState, deadline::Deadline)
    conclusion = conclude(search, deadline; evidence.guesses)
    objected = invokelatest(objections, search.problem.rules.shape, conclusion, deadline)
    results = results_of(evidence, conclusion)
    (results["findings"]::Request)["objections"] = Any[place - 1 for place in objected::Vector{Int}]
    return results
end

function results_of(evidence::Evidence, conclusion::Conclusion)
    (; problem, noise, front, rivals, guesses) = conclusion
    update_figures!(evidence, conclusion, [front; rivals; Member[guess for guess in guesses if guess !== nothing]])
    row(member::Member) = merge!(only(front_rows(problem, [member])), evidence.figures[tree_hash(member.tree)])
    findings = Request(
        "noise" => merge!(to_plain(noise), outliers_as_given(evidence, noise)),
        "rivals" => Any[row(rival) for rival in rivals],
        "guesses" => Any[guess === nothing ? nothing : row(guess) for guess in guesses],
    )
    return Request("front" => Any[row(member) for member in front], "findings" => findings)
end

"The outliers among the rows as the user gave them, which may since have been sorted, merged or masked."
function outliers_as_given(evidence::Evidence, noise::Noise)
    outliers = (evidence.held_rows === nothing ? noise.outliers : evidence.held_rows[noise.outliers]) .- 1
    places = get(evidence.output, "places", nothing)
    places === nothing && return Request("outliers" => Vector{Any}(outliers), "rows" => evidence.rows)
    given = findall(in(BitSet(outliers)), convert(Vector{Int}, places)::Vector{Int})
    return Request("outliers" => Vector{Any}(given .- 1), "rows" => length(places)::Int)
end

"Have the figures of these members, and of no others."
function update_figures!(evidence::Evidence, conclusion::Conclusion, members::Vector{Member})
    (; problem, noise), (; figures), wanted = conclusion, evidence, UInt[tree_hash(member.tree) for member in members]
    if evidence.tables === nothing
        evidence.tables = other_tables(evidence, problem)
    end
    is_same_noise, evidence.noise = evidence.noise !== nothing && evidence.noise == noise, noise
    filter!(entry -> is_same_noise && first(entry) in wanted, figures)
    new = unique(member -> tree_hash(member.tree), filter(member -> !haskey(figures, tree_hash(member.tree)), members))
    found = invokelatest(threaded_map, member -> figures_of(problem, member, evidence.tables...), new)::Vector{Any}
    for (member, row) in zip(new, found)
        figures[tree_hash(member.tree)] = row
    end
    return nothing
end

"The results for the `fronts` of a search whose engine was lost. The other fields are those of `start`."
function serve(::Val{:assess}, request::Request)
    return map(enumerate(request["outputs"]::Vector{Any})) do (index, output)
        problem = build_problem(request["description"], request["X"], output["y"], output["weights"]; output=index)
        return invokelatest(recovered_results, request, index, problem)
    end
end

function recovered_results(request::Request, index::Int, problem::Problem)
    evidence, rows = Evidence(request, index, problem), request["fronts"][index]::Vector{Any}
    trees = Tree[from_plain(problem.language, row["tree"]) for row in rows]
    # Only our own losses are run again: the user's may be what ended the last engine.
    if request["description"]["loss"] === nothing && weighs_evidence(problem)
        return results_of(evidence, new_search(problem; guesses=trees), Deadline(Inf, STOP))
    end
    members = Member[member_on_table(problem, tree, row["complexity"], row["loss"]) for (tree, row) in zip(trees, rows)]
    return results_of(evidence, Conclusion(problem, NORMAL_NOISE, members, [], []))
end

"For each output, the findings on its guesses and on the `formulas`. The other fields are those of `start`."
function serve(::Val{:compare}, request::Request)
    return map(enumerate(request["outputs"]::Vector{Any})) do (index, output)
        problem = build_problem(request["description"], request["X"], output["y"], output["weights"]; output=index)
        return invokelatest(compared, request, index, problem)
    end
end

function compared(request::Request, index::Int, problem::Problem)
    evidence, formulas = Evidence(request, index, problem), trees_of(problem, request["formulas"], "formulas")
    found = compare(problem, evidence.guesses, formulas; seed=request["seed"], deadline=deadline_of(request))
    return results_of(evidence, Conclusion(found.problem, found.noise, [], [], found.guesses))["findings"]
end
