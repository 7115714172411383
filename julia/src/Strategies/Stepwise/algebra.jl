# Sums and products that spend no node on a number which their parts can take in. Unlike the normal form, they keep
# brackets as they stand, and constants that vary by level. None changes its arguments.

root_code(ops::OperatorSet, tree::Tree) = code_of(ops, tree[end])
code_of(ops::OperatorSet, node::Node) = node.kind == CALL ? code_at(ops, Int(node.index)) : 0
is_sum(ops::OperatorSet, node::Node) = code_of(ops, node) in (code"+", code"-")

function sides(tree::Tree)
    left, right = argument_spans(tree, length(tree))
    return tree[left], tree[right]
end

is_number(tree::Tree) = tree[end].kind == CONSTANT && !is_by_level(tree[end])
is_zero(tree::Tree) = is_number(tree) && real_value(tree[end]) == 0
is_one(tree::Tree) = is_number(tree) && abs(real_value(tree[end]) - 1) < 1e-6

joined(ops::OperatorSet, code::Int, left::Tree, right::Tree) = called!(ops, code, copy(left), right)

"A constant times `scale`, plus `shift`."
function moved(ops::OperatorSet, node::Node, scale::Float64, shift::Float64)
    is_by_level(node) || return number(ops, real_value(node) * scale + shift)
    (; column, pooled, spread, offsets) = node.value::ByLevel
    return [with_value(node, ByLevel(column, pooled * scale + shift, spread * abs(scale), offsets .* scale))]
end

"The tree times a number, in no more nodes; or `nothing`."
function rescaled(ops::OperatorSet, tree::Tree, by::Float64)::Union{Nothing,Tree}
    tree[end].kind == CONSTANT && return moved(ops, tree[end], by, 0.0)
    code = root_code(ops, tree)
    code in (code"+", code"-", code"*", code"/") || return nothing
    left, right = sides(tree)
    new_left = rescaled(ops, left, by)
    if new_left !== nothing && !is_sum(ops, tree[end])
        return code == code"*" && is_one(new_left) ? right : joined(ops, code, new_left, right)
    end
    new_right = rescaled(ops, right, code == code"/" ? 1 / by : by)
    new_right === nothing && return nothing
    is_sum(ops, tree[end]) || return is_one(new_right) ? left : joined(ops, code, left, new_right)
    return new_left === nothing ? nothing : joined(ops, code, new_left, new_right)
end

"The roots of the terms of the sum at `root`, with their signs."
function summands(ops::OperatorSet, tree::Tree, root::Int=length(tree), sign::Float64=1.0)::Vector{Tuple{Int,Float64}}
    is_sum(ops, tree[root]) || return [(root, sign)]
    left, right = last.(argument_spans(tree, root))
    flip = code_of(ops, tree[root]) == code"-" ? -1.0 : 1.0
    return append!(summands(ops, tree, left, sign), summands(ops, tree, right, flip * sign))
end

"The tree plus a number, in no more nodes; or `nothing`."
function shifted(ops::OperatorSet, tree::Tree, by::Float64)
    for (root, sign) in summands(ops, tree)
        tree[root].kind == CONSTANT && return spliced(tree, root:root, moved(ops, tree[root], 1.0, sign * by))
    end
    return nothing
end

"The tree with the first constant of each sum holding the pooled values of the rest, which are then plain offsets."
function with_one_origin(ops::OperatorSet, tree::Tree)
    result = copy(tree)
    for root in site_roots(ops, tree)
        constants = filter(((place, _),) -> tree[place].kind == CONSTANT, summands(ops, tree, root))
        for (place, sign) in constants[2:end]
            (origin, own_sign), value = constants[1], real_value(tree[place])
            result[origin] = only(moved(ops, result[origin], 1.0, own_sign * sign * value))
            result[place] = only(moved(ops, tree[place], 1.0, -value))
        end
    end
    return result
end

function plus(ops::OperatorSet, a::Tree, b::Tree)::Tree
    for (one, other) in ((a, b), (b, a))
        is_zero(one) && return other
        merged = is_number(one) ? shifted(ops, other, real_value(one[1])) : nothing
        merged === nothing || return merged
    end
    return joined(ops, code"+", a, b)
end

function minus(ops::OperatorSet, a::Tree, b::Tree)::Tree
    negated = rescaled(ops, b, -1.0)
    negated === nothing || return plus(ops, a, negated)
    return is_zero(a) ? times(ops, number(ops, -1.0), b) : joined(ops, code"-", a, b)
end

"The coefficient of one of a tree's terms, which takes two nodes unless it is 1; or 0."
function first_coefficient(ops::OperatorSet, tree::Tree)
    for (root, _) in summands(ops, tree)
        code_of(ops, tree[root]) == code"*" || continue
        for side in argument_spans(tree, root)
            is_number(tree[side]) && return real_value(tree[last(side)])
        end
    end
    return 0.0
end

"`a` with a coefficient of 1, and `b` with that coefficient to the `power`; or `nothing`."
function with_one_scale(ops::OperatorSet, a::Tree, b::Tree, power::Int)
    scale = first_coefficient(ops, a)
    scale == 0 && return nothing
    new_a, new_b = rescaled(ops, a, 1 / scale), rescaled(ops, b, scale^power)
    return new_a === nothing || new_b === nothing || length(new_a) >= length(a) ? nothing : (new_a, new_b)
end

function times(ops::OperatorSet, a::Tree, b::Tree)::Tree
    for (one, other) in ((a, b), (b, a))
        is_zero(one) && return one
        is_one(one) && return other
        merged = is_number(one) ? rescaled(ops, other, real_value(one[1])) : nothing
        merged === nothing || return merged
        pair = with_one_scale(ops, one, other, 1)
        pair === nothing || return joined(ops, code"*", pair[2], pair[1])
    end
    return joined(ops, code"*", a, b)
end

function over(ops::OperatorSet, a::Tree, b::Tree)::Tree
    is_zero(a) && return a
    is_number(b) && return times(ops, number(ops, 1 / real_value(b[1])), a)
    pair = with_one_scale(ops, b, a, -1)
    return pair === nothing ? joined(ops, code"/", a, b) : joined(ops, code"/", pair[2], pair[1])
end

"The tree without the nodes that a zero, a one or a second scale has made idle."
function tidied(job::Job, ops::OperatorSet, tree::Tree)
    result = fold(Tree, tree) do node, arguments
        code = code_of(ops, node)
        code == code"+" && return plus(ops, arguments[1], arguments[2])
        code == code"-" && return minus(ops, arguments[1], arguments[2])
        code == code"*" && return times(ops, arguments[1], arguments[2])
        code == code"/" && return over(ops, arguments[1], arguments[2])
        whole = push!(foldl(append!, arguments; init=Node[]), node)
        return node.kind == CALL && all(is_number, arguments) ? fold_constants(job, whole) : whole
    end
    spend!(job, TIDYING_WORK * length(tree))
    return only(result)
end

const TIDYING_WORK = 600
