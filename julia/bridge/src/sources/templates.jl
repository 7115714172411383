function compile_template(dialect::Dialect, spec::Request)
    holes = Symbol[Symbol(name) for name in spec["expressions"]]
    vectors = Pair{Symbol,Int}[Symbol(name) => count for (name, count) in spec["parameters"]]
    isempty(vectors) || dialect.language.domain.sample !== nothing ||
        throw(InputError("sample", "is needed to draw the template's parameters."))
    names = join([holes; first.(vectors); spec["variable_names"]], ", ")
    combine = value_of(dialect.home, Source("combine", "($names,) -> begin $(spec["combine"])\nend"))
    return Template(combine, holes, vectors)
end

"Stands in for a hole, to learn how many arguments the template gives it."
struct Recorder
    name::Symbol
    arities::Set{Int}
    column::Any
end

function (recorder::Recorder)(@nospecialize(arguments...))
    push!(recorder.arities, length(arguments))
    on_rows = isempty(arguments) || any(argument -> argument isa ValidVector, arguments)
    return on_rows ? ValidVector(recorder.column, true) : recorder.column[1]
end

SymbolicRegression.D(recorder::Recorder, ::Integer) = recorder

"Run the template once on `columns`, and give each hole's arity."
function hole_arities(dialect::Dialect, template::Template, @nospecialize(columns::Vector))
    T, examples = dialect.language.domain.type, dialect.values.examples
    # For numbers this is 1, which is in nearly every function's domain.
    example = isempty(examples) ? columns[1][1] : examples[1]
    recorders = Any[Recorder(name, Set(), fill(example, length(columns[1]))) for name in template.holes]
    vectors = Any[Parameters{T}(fill(example, count)) for (_, count) in template.vectors]
    probe("combine", SymbolicRegression.combined, template, recorders, vectors, columns)
    return map(recorders) do (; name, arities)
        isempty(arities) && throw(InputError("combine", "never calls the hole `$name`."))
        length(arities) == 1 || throw(InputError("combine", "calls `$name` with different numbers of arguments."))
        only(arities) > 0 || dialect.language.domain.sample !== nothing ||
            throw(InputError("sample", "is needed to fill `$name`, which has no arguments."))
        return only(arities)
    end::Vector{Int}
end

"A parameter vector under tracing: indexing it is a call."
struct TracedVector
    position::Int
end
Base.getindex(vector::TracedVector, i::Real) = traced_call(vector.position, convert(Traced, i))

"The template as a wire tree that calls its holes and vectors by name, or `nothing` unless it is plain arithmetic."
function template_body(dialect::Dialect, template::Template, column_count::Int)
    dialect.language.domain.type <: Real || return nothing
    names = [template.holes; first.(template.vectors)]
    any(name -> any(operator -> operator.name == String(name), BUILTIN_OPERATORS), names) && return nothing
    arguments = Any[]
    for position in length(BUILTIN_OPERATORS) .+ eachindex(names)
        # On the wire every call has an argument, which a hole that takes none ignores.
        hole = (inputs...) -> traced_call(position, convert.(Traced, isempty(inputs) ? (0,) : inputs)...)
        push!(arguments, length(arguments) < length(template.holes) ? hole : TracedVector(position))
    end
    body = trace(template.combine, append!(arguments, traced_variables(column_count)))
    body === nothing && return nothing
    items = body_on_wire(body, Operator[Operator(String(name), 1, identity) for name in names])
    # Python would read a built-in's name as the user's operator of that name.
    is_redefined(item) = item[1] == "f" && any(own -> own.code == 0 && own.name == item[2], dialect.language.operators)
    return any(is_redefined, items) ? nothing : items
end
