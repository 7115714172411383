# Derivatives of trees are trees, over a setting's `extended` language, so they can be taken again.

const FLAT = (LawSearch.COMPARE..., "round", "floor", "ceil", "logical_or", "logical_and")

"The partial derivatives of built-in operators. Those of the rest are central differences."
const PARTIALS = Dict(
    (builtin(name, length(rules)).code => [trace(rule, traced_variables(length(rules)))::Tree for rule in rules]) for
    (name, rules...) in (
        ("+", (a, b) -> 1, (a, b) -> 1),
        ("-", (a, b) -> 1, (a, b) -> -1),
        ("*", (a, b) -> b, (a, b) -> a),
        ("/", (a, b) -> inv(b), (a, b) -> -a / b / b),
        ("^", (a, b) -> b * a^(b - 1), (a, b) -> a^b * log(a)),
        ("max", (a, b) -> a >= b, (a, b) -> a < b),
        ("min", (a, b) -> a <= b, (a, b) -> a > b),
        ("mod", (a, b) -> 1, (a, b) -> -floor(a / b)),
        ("cond", (a, b) -> 0, (a, b) -> a > 0),
        ("neg", x -> -1),
        ("square", x -> 2x),
        ("cube", x -> 3x^2),
        ("sqrt", x -> 0.5 / sqrt(x)),
        ("cbrt", x -> inv(3cbrt(x)^2)),
        ("inv", x -> -inv(x)^2),
        ("abs", sign),
        ("relu", x -> x > 0),
        ("exp", exp),
        ("log", inv),
        ("log2", x -> inv(x * log(2))),
        ("log10", x -> inv(x * log(10))),
        ("log1p", x -> inv(1 + x)),
        ("sin", cos),
        ("cos", x -> -sin(x)),
        ("tan", x -> 1 + tan(x)^2),
        ("asin", x -> inv(sqrt(1 - x^2))),
        ("acos", x -> -inv(sqrt(1 - x^2))),
        ("atan", x -> inv(1 + x^2)),
        ("sinh", cosh),
        ("cosh", sinh),
        ("tanh", x -> 1 - tanh(x)^2),
        ("asinh", x -> inv(sqrt(x^2 + 1))),
        ("acosh", x -> inv(sqrt(x^2 - 1))),
        ("atanh", x -> inv(1 - x^2)),
        ("erf", x -> 2 / sqrt(π) * exp(-x^2)),
        ("erfc", x -> -2 / sqrt(π) * exp(-x^2)),
    )
)

"A tree of the setting's language, in its extended one."
function in_extended(setting::Setting, tree::Tree)
    return map(tree) do node
        node.kind == CALL || return node
        code = setting.language.operators[node.index].code
        return call(code == 0 ? length(BUILTIN_OPERATORS) + node.index : code, node.arity)
    end
end

"The derivative of an extended tree in the leaves at the positions for which `varies` holds."
function derivative(setting::Setting, tree::Tree, varies)
    T = setting.language.domain.type
    T <: Number || error("derivatives need numbers, not a TypeSpec")
    slope = something(slope_at(setting, tree, length(tree), varies), [constant(0.0)])
    return map(node -> node.kind == CONSTANT ? constant(T(node.value)) : node, slope)
end

function variable_derivative(setting::Setting, tree::Tree, i::Integer)
    return derivative(setting, tree, at -> tree[at] === variable(i))
end

"The chain rule below `root`. `nothing` stands for zero, so that no undefined factor is evaluated."
function slope_at(setting::Setting, tree::Tree, root::Int, @nospecialize(varies))::Union{Nothing,Tree}
    node = tree[root]
    node.kind == CALL || return varies(root) ? [constant(1.0)] : nothing
    spans, total = argument_spans(tree, root), nothing
    for (k, range) in enumerate(spans)
        inner = slope_at(setting, tree, last(range), varies)
        inner === nothing && continue
        term = LawSearch.Node[]
        for piece in partial(setting, node, k)
            piece.kind == VARIABLE ? append!(term, view(tree, spans[piece.index])) : push!(term, piece)
        end
        is_one(inner) || (term = is_one(term) ? inner : [term; inner; call(LawSearch.code"*", 2)])
        total = total === nothing ? term : [total; term; call(LawSearch.code"+", 2)]
    end
    return total
end

is_one(tree::Tree) = length(tree) == 1 && tree[1].value == 1

"The derivative of a call in its argument `k`, as a tree whose variables are the arguments."
function partial(setting::Setting, node::LawSearch.Node, k::Int)::Tree
    position = Int(node.index)
    haskey(PARTIALS, position) && return PARTIALS[position][k]
    body = get(setting.bodies, position - length(BUILTIN_OPERATORS), nothing)
    body === nothing || return variable_derivative(setting, body, k)
    position <= length(BUILTIN_OPERATORS) && BUILTIN_OPERATORS[position].name in FLAT && return [constant(0.0)]
    x = traced_variables(Int(node.arity))
    step = cbrt(eps(real(setting.language.domain.type))) * (abs(x[k]) + 1e-3)
    at(shift) = traced_call(position, setindex!(copy(x), x[k] + shift, k)...)
    return ((at(step) - at(-step)) / 2step).tree
end
