"""
A tree as a postfix list of `["x", column]`, `["c", value]`, `["p", value]`, `["f", name, arity]`, `["literal", value]`,
`["n", value, number]` for a named constant, and `["g", pooled, number or nothing, column, spread, offsets]` for one
that varies by level. Columns and numbers count from 0.
"""
function to_plain(language::Language, tree::Tree)
    return map(tree) do node
        (; kind, index, value) = node
        kind == VARIABLE && return Any["x", index - 1]
        kind == CALL && return Any["f", language.operators[index].name, Int(node.arity)]
        if value isa ByLevel
            (; pooled, column, spread, offsets) = value
            return Any["g", pooled, index == 0 ? nothing : index - 1, column - 1, spread, offsets]
        end
        is_named(node) && return Any["n", language.domain.to_plain(value), index - 1]
        return Any[kind == CONSTANT ? "c" : kind == LITERAL ? "literal" : "p", language.domain.to_plain(value)]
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
    tag == "literal" && return literal(language.domain.from_plain(item[2]))
    tag == "n" && return Node(CONSTANT, 0, item[3]::Integer + 1, language.domain.from_plain(item[2]))
    tag == "g" && return Node(CONSTANT, 0, something(item[3], -1) + 1, ByLevel(item[4] + 1, item[2], item[5], item[6]))
    name, arity = item[2]::String, Int(item[3])::Int
    position = findfirst(op -> op.name == name && op.arity == arity, language.operators)
    position === nothing && throw(InputError(argument, "`$name` of arity $arity is not among the operators"))
    return call(position, arity)
end
