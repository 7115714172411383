# A numeric operator written as plain arithmetic has a body: a tree over the built-in operators.
# With it, Python predicts and exports without Julia, and units and derivatives pass through it.

"By position, the body of each of the user's operators that has one."
function operator_bodies(dialect::Dialect)
    bodies = Dict{Int,Tree}()
    dialect.language.domain.type <: Number || return bodies
    for (position, operator) in enumerate(dialect.language.operators)
        operator.code == 0 || continue
        body = trace(operator.f, traced_variables(operator.arity))
        if body === nothing
            body = trace(retyped(dialect.home, dialect.sources[position]), traced_variables(operator.arity))
        end
        if body !== nothing && agrees(body, operator, dialect.values)
            bodies[position] = body
        end
    end
    return bodies
end

"A copy of a lone definition such as `f(x::Float64) = ...` that takes traced numbers, or `nothing`."
function retyped(home::Module, source::Source)
    text = replace(source.text, r"\b(Float64|Float32|AbstractFloat)\b" => "SymbolicRegression.Traced")
    text != source.text && Meta.isexpr(Meta.parse(text; raise=false), (:(=), :function, :->)) || return nothing
    return attempt(value_of, Any[home, Source(source.argument, text)])
end

"Whether a trace computes what the operator does. It would not if that looks at its argument's type."
function agrees(body::Tree, operator::Operator, values::ValueType)
    return all(argument_lists(values.examples, operator.arity)) do arguments
        expected = attempt(operator.f, arguments)
        expected isa Number && isfinite(expected) || return true
        traced = attempt(interpret, Any[body, arguments, values.domain.type])
        return traced isa Number && isapprox(traced, expected; rtol=1e-5, atol=1e-6)
    end
end

function interpret(body::Tree, arguments::Vector{Any}, @nospecialize(T::Type))
    return fold(Any, body) do node, below
        node.kind == CALL && return BUILTIN_OPERATORS[node.index].f(below...)
        return node.kind == VARIABLE ? arguments[node.index] : T(node.value)
    end |> only
end

"Each built-in operator's position, by the bodies that spell it."
const SPELLINGS = let x = only(traced_variables(1))
    spellings = Dict([variable.(1:(op.arity)); call(op.code, op.arity)] => op.code for op in BUILTIN_OPERATORS)
    for (name, spelling) in ("inv" => 1 / x, "square" => x * x, "cube" => x * x * x)
        spellings[spelling.tree] = builtin(name, 1).code
    end
    collect(spellings)
end

"The dialect with `sq(x) = x^2` and its like run as built-in operators, whose algebra the search knows."
function with_builtin_kernels(dialect::Dialect, bodies::Dict{Int,Tree})
    (; domain, operators) = dialect.language
    domain.type <: Real || return dialect
    known = copy(operators)
    for (position, body) in bodies, (spelling, code) in SPELLINGS
        (; name, arity), twin = operators[position], BUILTIN_OPERATORS[code]
        if body == spelling && arity == twin.arity
            known[position] = Operator(name, arity, twin.f, twin.kernel, code, twin.properties)
        end
    end
    return Dialect(dialect.values, Language(domain, known), dialect.home, dialect.sources, operators)
end

function body_on_wire(body::Tree, others::Vector{Operator}=Operator[])
    return to_plain(Language(numbers(Float64), [BUILTIN_OPERATORS; others]), body)
end
