"Compile the language of a description, and say what Python needs to read and write its equations."
function serve(::Val{:compile}, request::Request)
    description = request["description"]::Request
    dialect = Dialect(description)
    bodies = operator_bodies(dialect)
    operators = Any[]
    for (position, operator) in enumerate(dialect.language.operators)
        body = haskey(bodies, position) ? body_on_wire(bodies[position]) : nothing
        (; name, arity, code) = operator
        push!(operators, Request("name" => name, "arity" => arity, "builtin" => code != 0, "body" => body))
    end
    description["template"] === nothing && return Request("operators" => operators, "template" => nothing)
    template = compile_template(dialect, description["template"])
    columns = invokelatest(read_columns, dialect.values, request["X"])
    arities = Vector{Any}(hole_arities(dialect, template, columns))
    outline = Request("arities" => arities, "body" => template_body(dialect, template, length(columns)))
    return Request("operators" => operators, "template" => outline)
end

"Evaluate the constants of guesses. Each is Julia `source`, or a `cell` as in a table."
function serve(::Val{:constants}, request::Request)
    (; values, home) = Dialect(request["description"])
    V = values.domain.type
    return map(request["constants"]::Vector{Any}) do given
        value = haskey(given, "cell") ? given["cell"] : value_of(home, Source("guesses", given["source"]))
        return plain_fields(value isa V ? value : probe("guesses", read_cell, V, value, home))
    end
end

function serve(::Val{:predict}, request::Request)
    dialect, setting = prediction_setting(request["description"])
    tree = invokelatest(from_plain, dialect.language, request["tree"])
    return invokelatest(() -> valid_rows(setting, tree, read_columns(dialect.values, request["X"])))
end

"A setting that compiles no more than predicting needs."
function prediction_setting(description::Request)
    dialect = Dialect(description)
    if description["template"] === nothing
        return dialect, Setting(description, dialect, Rules(), nothing, Dict{Int,Tree}())
    end
    template = compile_template(dialect, description["template"])
    return dialect, Setting(description, dialect, Rules(), template, operator_bodies(dialect))
end

"""
A tree's plain value on each row. Where it has none, that is NaN for numbers and `nothing` for a
declared type. An operator that throws on one row spoils its whole block, so such blocks are halved.
"""
function valid_rows(
    setting::Setting, tree::Tree, @nospecialize(columns::Vector), rows::UnitRange{Int}=1:length(columns[1])
)
    (; domain, failures) = setting.language
    block = length(rows) == length(columns[1]) ? columns : typeof(columns)(Any[column[rows] for column in columns])
    values, valid = probe("combine", candidate_values, setting, tree, block)
    # A template may mix its rows, so it has all its values or none.
    if !valid && (length(rows) == 1 || setting.template !== nothing)
        return domain.type <: Number ? fill(domain.type(NaN), length(rows)) : Any[nothing for _ in rows]
    end
    (valid || (domain.type <: Real && isempty(failures))) && return copy(plain_column(domain, values))
    middle = (first(rows) + last(rows)) ÷ 2
    first_half = valid_rows(setting, tree, columns, first(rows):middle)
    return append!(first_half, valid_rows(setting, tree, columns, (middle + 1):last(rows)))
end

"The user's loss of each tree on other data."
function serve(::Val{:losses}, request::Request)
    problem = build_problem(request["description"], request["X"], request["y"], request["weights"])
    return invokelatest() do
        scorer = Scorer(problem, problem.data)
        return Any[score(scorer, from_plain(problem.language, tree)) for tree in request["trees"]]
    end
end

"Whether each guess for an output keeps the rules."
function serve(::Val{:allowed_guesses}, request::Request)
    description = request["description"]::Request
    dialect = Dialect(description)
    (; rules, language) = compile_setting(description, dialect, operator_bodies(dialect), request["output"]::Int + 1)
    function is_allowed(tree)
        return complexity(rules, tree) <= rules.maxsize && is_well_formed(rules, language, tree)
    end
    return Any[invokelatest(is_allowed, from_plain(language, items)) for items in request["guesses"]]
end

"An equation of `equations_` that was handed to `jl`, as the expression that PySR would give."
function act(::Val{:equation}, (description, items))
    dialect, setting = prediction_setting(description)
    T, tree = dialect.language.domain.type, invokelatest(from_plain, dialect.language, items)
    setting.template === nothing || return SymbolicRegression.TemplateExpression{T}(tree, setting)
    return SymbolicRegression.Expression(SymbolicRegression.Node{T}(tree, setting))
end
