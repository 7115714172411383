@enum Kind::UInt8 VARIABLE CONSTANT PARAMETER CALL

"""
One leaf or call. `index` is a column or a position in the language's operators. Constants are
boxed, so that no code which handles trees is compiled again for a new value type.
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
call(operator::Integer, arity::Integer) = Node(CALL, arity, operator, nothing)

has_value(node::Node) = node.kind == CONSTANT || node.kind == PARAMETER
with_value(node::Node, @nospecialize value) = Node(node.kind, 0, 0, value)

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
    return foldl((h, node) -> hash(4 * Int(node.index) + Int(node.kind), h), tree; init=UInt(0))
end

"A hash of the whole tree, constants included."
function tree_hash(tree::Tree)
    return foldl((h, node) -> has_value(node) ? hash(node.value, h)::UInt : h, tree; init=shape_hash(tree))
end

real_value(node::Node) = node.value isa Float64 ? node.value::Float64 : Float64(node.value::Float32)

"Whether a real constant is a small whole number or half, as no fit leaves one by chance."
is_round(x::Float64) = abs(x) <= 16 && isinteger(2x)
is_round(node::Node) = node.kind == CONSTANT && is_round(real_value(node))
