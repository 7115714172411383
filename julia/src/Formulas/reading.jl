"The formula that a tree in the user's operators spells."
function formula_of(ops::OperatorSet, tree::Tree)
    sums = fold(Sum, tree) do node, arguments
        node.kind == VARIABLE && return [term(1, column(Int(node.index)))]
        node.kind == CALL || return [term(real_value(node))]
        code = code_at(ops, Int(node.index))
        code == code"+" && return [arguments[1]; arguments[2]]
        code == code"-" && return [arguments[1]; scale!(arguments[2], -1.0)]
        code == code"neg" && return scale!(arguments[1], -1.0)
        code == code"*" && return [term(1, group(arguments[1]), group(arguments[2]))]
        code == code"/" && return [term(1, group(arguments[1]), group(arguments[2], -1))]
        (; algebraic, power) = properties_at(ops, Int(node.index))
        algebraic && return [term(1, group(arguments[1], power))]
        if code == code"^" && all(is_constant, arguments[2])
            return [term(1, group(arguments[1], sum(t -> t.coefficient, arguments[2])))]
        end
        return [term(1, Factor(APPLIED, node.index, collect(arguments), 1.0, false))]
    end
    return normalize!(ops, only(sums))
end
