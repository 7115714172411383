# Derivatives of trees are trees, over a setting's `extended` language, so they can be taken again.

"The slopes of the built-in operators as trees, by code. Those of the rest are central differences."
const PARTIALS = Dict(
    op.code => let x = traced_variables(op.arity)
        [trace(slope, [traced_call(op.code, x...); x])::Tree for slope in op.properties.slopes]
    end for op in BUILTIN_OPERATORS if op.properties.slopes !== nothing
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
        if !is_one(inner)
            term = is_one(term) ? inner : [term; inner; call(LawSearch.code"*", 2)]
        end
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
    x = traced_variables(Int(node.arity))
    step = cbrt(eps(real(setting.language.domain.type))) * (abs(x[k]) + 1e-3)
    at(shift) = traced_call(position, setindex!(copy(x), x[k] + shift, k)...)
    return ((at(step) - at(-step)) / 2step).tree
end
