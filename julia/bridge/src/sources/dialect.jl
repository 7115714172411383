"The type and operators of a description, compiled. The model's other sources run in children of `home`."
struct Dialect
    values::ValueType
    language::Language
    home::Module
    "The source of each operator."
    sources::Vector{Source}
    "The operators as the user gave them. Those of `language` may be quicker twins."
    written::Vector{Operator}
end

function Dialect(description::Request)
    spec, entries = description["type"], description["operators"]::Vector{Any}
    sources = spec === nothing ? Source[] : type_sources(spec)
    hook_count = length(sources)
    builtins = Any[spec === nothing ? named_builtin(entry) : nothing for entry in entries]
    for (entry, known) in zip(entries, builtins)
        known === nothing && push!(sources, operator_source(entry))
    end
    (; home, values) = isempty(sources) ? (; home=Main, values=Any[]) : scope(Main, sources)
    value_type = if spec === nothing
        number_type(description["numbers"])
    else
        declared_type(home, Dict{String,Any}(sources[i].argument => values[i] for i in 1:hook_count))
    end
    spec === nothing || is_precompiling() || show_in_main(value_type.domain.type)
    operators, functions = Operator[], values[(hook_count + 1):end]
    for (entry, known) in zip(entries, builtins)
        operator = known === nothing ? own_operator(entry, popfirst!(functions), length(operators) + 1) : known
        any(other -> other.name == operator.name && other.arity == operator.arity, operators) &&
            throw(InputError(entry["argument"], "two operators are called `$(operator.name)`."))
        push!(operators, operator)
    end
    origins = Source[Source(entry["argument"], entry["source"]) for entry in entries]
    return Dialect(value_type, Language(value_type.domain, operators), home, origins, operators)
end

"The built-in operator that an entry names, unless `jl` has defined a function of that name."
function named_builtin(entry::Request)
    name = Symbol(entry["source"]::String)
    operator = builtin(entry["source"]::String, entry["arity"]::Int)
    operator === nothing && return nothing
    return invokelatest(provides, Main, name) && invokelatest(getglobal, Main, name) isa Function ? nothing : operator
end

function operator_source(entry::Request)
    text = entry["source"]::String
    Base.isidentifier(text) || return Source(entry["argument"], text)
    complaint = "unknown operator `$text`. Name a built-in operator or a Julia function, " *
                "or define it, as in \"$text(x) = ...\"."
    return Source(entry["argument"], "@isdefined($text) ? $text : error($(repr(complaint)))")
end

function own_operator(entry::Request, @nospecialize(f), position::Int)
    argument, arity, shown = entry["argument"]::String, entry["arity"]::Int, first(strip(entry["source"]::String), 60)
    f isa Function || throw(InputError(argument, "`$shown` did not return a Julia function."))
    accepts(f, arity) || throw(InputError(argument, "`$shown` does not take $arity argument$(arity == 1 ? "" : "s")."))
    name = String(nameof(f))
    return invokelatest(Operator, startswith(name, '#') ? "operator$position" : name, arity, f)::Operator
end

"Let `jl` name the type of the latest model."
function show_in_main(@nospecialize(V::Type))
    name = nameof(V)
    if invokelatest(isdefined, Main, name)
        (invokelatest(isconst, Main, name) || invokelatest(getglobal, Main, name) === V) && return
    end
    Core.eval(Main, :(global $name = $V))
end

"A tree on the wire. A constant of a declared type carries its text."
function encode_tree(language::Language, tree::Tree)
    items = to_plain(language, tree)
    declared = get(VALUE_TYPES, language.domain.type, nothing)
    declared === nothing || for (item, node) in zip(items, tree)
        has_value(node) && push!(item, String(declared.text(node.value)))
    end
    return items
end

function probe_operators(dialect::Dialect, examples::Vector{Any})
    T = dialect.language.domain.type
    for (operator, source) in zip(dialect.language.operators, dialect.sources)
        operator.code != 0 && T <: Real && continue
        returns = T <: Real ? Real : T <: Number ? Number : T
        tried(source.argument, "`$(operator.name)`: ", operator.f, argument_lists(examples, operator.arity), returns)
    end
end
