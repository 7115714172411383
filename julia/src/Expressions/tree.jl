@enum Kind::UInt8 VARIABLE CONSTANT PARAMETER CALL LITERAL

"""
One leaf or call. `index` is a column, a position in the language's operators, or the number of a named constant,
all of whose leaves hold one value. A literal is a number that is never fitted. Constants are boxed, so that no code
which handles trees is compiled again for a new value type.
"""
struct Node
    kind::Kind
    arity::UInt8
    index::Int32
    value::Any
end

"""
Nodes in postfix order, never changed once shared. A template's candidate is several trees one
after another, then its parameters.
"""
const Tree = Vector{Node}

variable(column::Integer) = Node(VARIABLE, 0, column, nothing)
constant(@nospecialize value) = Node(CONSTANT, 0, 0, value)
parameter(@nospecialize value) = Node(PARAMETER, 0, 0, value)
literal(@nospecialize value) = Node(LITERAL, 0, 0, value)
call(operator::Integer, arity::Integer) = Node(CALL, arity, operator, nothing)

has_value(node::Node) = node.kind == CONSTANT || node.kind == PARAMETER
with_value(node::Node, @nospecialize value) = Node(node.kind, 0, node.index, value)
is_named(node::Node) = has_value(node) && node.index != 0

"Where the constant at `i` first stands."
function first_place(tree::Tree, i::Int)
    return is_named(tree[i]) ? findfirst(node -> is_named(node) && node.index == tree[i].index, tree)::Int : i
end

"Where each of the tree's constants first stands."
constant_places(tree::Tree) = filter(i -> has_value(tree[i]) && first_place(tree, i) == i, eachindex(tree))

"The tree with these leaves for its constants, in the order of their first places."
function with_constants(tree::Tree, leaves::Vector{Node})
    places = constant_places(tree)
    leaf(i::Int) = leaves[searchsortedfirst(places, first_place(tree, i))]
    return Node[has_value(node) ? leaf(i) : node for (i, node) in enumerate(tree)]
end

"""
A constant with a value for each level of a categorical column, whose cells are codes from 1. The values scatter about
`pooled` by `spread`. A level beyond the `offsets`, or of code 0, has the pooled value.
"""
struct ByLevel
    column::Int
    pooled::Float64
    spread::Float64
    offsets::Vector{Float64}
end

Base.hash(c::ByLevel, h::UInt) = hash(c.pooled, hash(c.spread, hash(length(c.offsets), h)))

@inline value_for(c::ByLevel, code::Real) = c.pooled + get(c.offsets, unsafe_trunc(Int, code), 0.0)
is_by_level(node::Node) = node.value isa ByLevel
varies_by_level(tree::Tree) = any(is_by_level, tree)
level_column(node::Node) = is_by_level(node) ? (node.value::ByLevel).column : 0

"The positions of the subtree whose root is at `root`."
function span(tree::Tree, root::Int)
    start, missing_nodes = root, Int(tree[root].arity)
    while missing_nodes > 0
        start -= 1
        missing_nodes += tree[start].arity - 1
    end
    return start:root
end

"The spans of the `count` subtrees that end just before `stop`, left to right."
function spans_before(tree::Tree, stop::Int, count::Int)
    spans = Vector{UnitRange{Int}}(undef, count)
    for i in count:-1:1
        spans[i] = span(tree, stop - 1)
        stop = first(spans[i])
    end
    return spans
end

argument_spans(tree::Tree, root::Int) = spans_before(tree, root, Int(tree[root].arity))

"The span of each tree in a candidate, parameters left out."
function tree_spans(tree::Tree)
    stop = findlast(node -> node.kind != PARAMETER, tree)::Int
    return spans_before(tree, stop + 1, sum(i -> 1 - tree[i].arity, 1:stop))
end

"A copy of `tree` with `part` in the place of the nodes at `range`."
function spliced(tree::Tree, range::UnitRange{Int}, part::Tree)
    result = Tree(undef, length(tree) - length(range) + length(part))
    copyto!(result, 1, tree, 1, first(range) - 1)
    copyto!(result, first(range), part)
    return copyto!(result, first(range) + length(part), tree, last(range) + 1, length(tree) - last(range))
end

"""
Reduce a tree from its leaves: `combine(node, results_of_its_arguments)::R`. Returns one result for
each tree and parameter of the candidate.
"""
function fold(combine::F, ::Type{R}, tree::Tree) where {F,R}
    stack, top = Vector{R}(undef, length(tree)), 0
    for node in tree
        top += 1 - node.arity
        stack[top] = combine(node, view(stack, top:(top + node.arity - 1)))
    end
    return resize!(stack, top)
end

"A hash of the tree's shape, blind to the values of its constants."
function shape_hash(tree::Tree)
    key(node::Node) = 4 * Int(node.index) + Int(node.kind) + level_column(node) << 40
    return foldl((h, node) -> hash(key(node), h), tree; init=UInt(0))
end

"A hash of the whole tree, constants included."
function tree_hash(tree::Tree)
    return foldl((h, node) -> node.value === nothing ? h : hash(node.value, h)::UInt, tree; init=shape_hash(tree))
end

function real_value(node::Node)
    (; value) = node
    return value isa Float64 ? value : value isa Float32 ? Float64(value) : (value::ByLevel).pooled
end

"The tree with its constants as the parameters of a fit, each at its pooled value."
function as_parameters(tree::Tree)
    return Node[has_value(node) ? Node(PARAMETER, 0, node.index, real_value(node)) : node for node in tree]
end

"Whether a real constant is a small whole number or half, as no fit leaves one by chance."
is_round(x::Float64) = abs(x) <= 16 && isinteger(2x)
is_round(node::Node) = node.kind == CONSTANT && node.index == 0 && !is_by_level(node) && is_round(real_value(node))
