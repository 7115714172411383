# The figures that travel with each row of a front.

"What one output's equations are judged on. The fields are those of a `start` request and its output."
mutable struct Evidence
    const request::Request
    const output::Request
    const index::Int
    "The problem on the rows as measured, if the search is of smoothed ones; and the held-out rows. Made on first use."
    tables::Any
    "By `tree_hash`."
    const figures::Dict{UInt,Request}
end

function Evidence(request::Request, index::Int)
    # Not the table itself, of which the problem has a copy.
    light(fields::Request) = filter(entry -> !(first(entry) in ("X", "y", "weights", "outputs", "state")), fields)
    return Evidence(light(request), light(request["outputs"][index]), index, nothing, Dict())
end

function other_tables(evidence::Evidence, problem::Problem)
    (; request, output, index), description = evidence, evidence.request["description"]::Request
    X, X_val = get(request, "X_measured", nothing), get(request, "X_val", nothing)
    measured = X === nothing ? nothing : build_problem(description, X, output["y_measured"], nothing; output=index)
    X_val === nothing && return measured, nothing
    weights = problem.data.weights === nothing ? nothing : ones(length(output["y_val"])::Int)
    return measured, invokelatest(read_dataset, Dialect(description), X_val, output["y_val"], weights)
end

"The rows of a front with all their figures, so that a checkpoint is a whole model."
function assessed_rows(evidence::Evidence, problem::Problem, members::Archive)
    if evidence.tables === nothing
        evidence.tables = other_tables(evidence, problem)
    end
    new = filter(member -> !haskey(evidence.figures, tree_hash(member.tree)), members)
    found = invokelatest(threaded_map, member -> figures_of(problem, member, evidence.tables...), new)
    merge!(evidence.figures, Dict{UInt,Request}(tree_hash(member.tree) => row for (member, row) in zip(new, found)))
    filter!(entry -> any(member -> tree_hash(member.tree) == first(entry), members), evidence.figures)
    rows = zip(front_rows(problem, members), members)
    return Request[merge!(row, evidence.figures[tree_hash(member.tree)]) for (row, member) in rows]
end

function front_rows(problem::Problem, members::Archive)
    return map(members) do (; tree, complexity, loss)
        Request("tree" => encode_tree(problem.language, tree), "complexity" => complexity, "loss" => loss)
    end
end

function figures_of(problem::Problem, member::Member, measured::Union{Nothing,Problem}, @nospecialize(held_out))
    (; tree), figures = member, Request()
    if held_out !== nothing
        figures["validation_loss"] = score(Scorer(problem, held_out), tree)
    end
    if problem.rules.units !== nothing
        figures["units"] = units_on_wire(problem.rules.units, problem.language, tree)
    end
    has_residuals(problem) || return figures
    is_law = measured === nothing && member.penalized_loss == table_floor(problem).perfect
    found = assess(something(measured, problem), tree, is_law)
    found === nothing && return figures
    figures["mdl"], figures["n_samples"], figures["digits"] = found.description_length, found.rows, found.digits
    figures["exact"], figures["uneven_noise"], figures["singular"] = found.exact, found.uneven_noise, found.singular
    if found.standard_errors !== nothing
        figures["standard_errors"], figures["best_fits"] = Vector{Any}(found.standard_errors), found.best_fits
        figures["degrees_of_freedom"] = found.degrees_of_freedom
    end
    return figures
end

function units_on_wire(units::Units, language::Language, tree::Tree)
    constants, conditions = constant_units(units, language, tree)
    listed(units) = Any[Vector{Any}(unit) for unit in units]
    return Request("constants" => listed(constants), "conditions" => listed(conditions))
end

"The figures of the `fronts` of a search whose engine was lost. The other fields are those of `start`."
function serve(::Val{:assess}, request::Request)
    return map(enumerate(request["outputs"]::Vector{Any})) do (index, output)
        problem = build_problem(request["description"], request["X"], output["y"], output["weights"]; output=index)
        members = invokelatest(saved_members, problem, request["fronts"][index])::Archive
        return invokelatest(assessed_rows, Evidence(request, index), problem, members)
    end
end

function saved_members(problem::Problem, rows::Vector{Any})
    trees = (from_plain(problem.language, row["tree"]) for row in rows)
    return Member[member_on_table(problem, tree, row["complexity"], row["loss"]) for (tree, row) in zip(trees, rows)]
end

"The `units` figure of a tree, for a row that was saved without it."
function serve(::Val{:units}, request::Request)
    description = request["description"]::Request
    dialect = Dialect(description)
    units = compile_units(description["units"], operator_bodies(dialect), 1)
    return units_on_wire(units, dialect.language, invokelatest(from_plain, dialect.language, request["tree"]))
end
