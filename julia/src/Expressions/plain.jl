"""
A tree as a postfix list of `["x", column from 0]`, `["c", value]`, `["p", value]` and
`["f", name, arity]`.
"""
function to_plain(language::Language, tree::Tree)
    return map(tree) do node
        node.kind == VARIABLE && return Any["x", node.index - 1]
        node.kind == CALL && return Any["f", language.operators[node.index].name, Int(node.arity)]
        return Any[node.kind == CONSTANT ? "c" : "p", language.domain.to_plain(node.value)]
    end
end

"The inverse of `to_plain`. `argument` is named in the error if `items` is no tree of this language."
function from_plain(language::Language, items::AbstractVector; argument::String="equation")
    tree, depth = Node[], 0
    for item in items
        push!(tree, node_from_plain(language, item, argument))
        depth += 1 - tree[end].arity
        depth > 0 || throw(InputError(argument, "an operator lacks an argument"))
    end
    isempty(tree) && throw(InputError(argument, "it is empty"))
    return tree
end

function node_from_plain(language::Language, @nospecialize(item), argument::String)
    tag = item[1]::String
    tag == "x" && return variable(item[2]::Integer + 1)
    tag == "c" && return constant(language.domain.from_plain(item[2]))
    tag == "p" && return parameter(language.domain.from_plain(item[2]))
    name, arity = item[2]::String, Int(item[3])::Int
    position = findfirst(op -> op.name == name && op.arity == arity, language.operators)
    position === nothing && throw(InputError(argument, "`$name` of arity $arity is not among the operators"))
    return call(position, arity)
end
