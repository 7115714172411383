abstract type AbstractExpressionNode{T} end
abstract type AbstractExpression{T} end

"A read-only view of a flat tree, with the fields `degree`, `l`, `r`, `constant`, `val`, `feature` and `op`."
struct Node{T} <: AbstractExpressionNode{T}
    flat::Tree
    setting::Setting
end

struct Expression{T} <: AbstractExpression{T}
    tree::Node{T}
end

get_tree(node::Node) = node
get_tree(expression::Expression) = expression.tree
get_contents(expression::Expression) = expression.tree

part(node::Node{T}, range::UnitRange{Int}) where {T} = Node{T}(node.flat[range], node.setting)
children(node::Node) = [part(node, range) for range in argument_spans(node.flat, length(node.flat))]
get_child(node::Node, i::Integer) = children(node)[i]

function Base.getproperty(node::Node{T}, name::Symbol) where {T}
    name in (:flat, :setting) && return getfield(node, name)
    root = getfield(node, :flat)[end]
    name === :degree && return Int(root.arity)
    name === :constant && return root.kind == CONSTANT
    name === :val && return root.value::T
    name === :feature && return root.kind == VARIABLE ? Int(root.index) : 0
    name === :l && return get_child(node, 1)
    name === :r && return get_child(node, 2)
    name === :op || error("a Node has no field $name")
    operators = getfield(node, :setting).language.operators
    return root.kind == CALL ? count(i -> operators[i].arity == root.arity, 1:(root.index)) : 0
end

# Nodes are visited parent first, then left to right.
Base.iterate(node::Node) = iterate(node, [node])
function Base.iterate(::Node{T}, waiting::Vector{Node{T}}) where {T}
    isempty(waiting) && return nothing
    next = pop!(waiting)
    return next, append!(waiting, reverse!(children(next)))
end
Base.length(node::Node) = length(node.flat)
Base.eltype(::Type{Node{T}}) where {T} = Node{T}
Base.filter(f, node::Node) = filter(f, collect(node))
filter_map(keep, f, node::Node, ::Type=Any) = map(f, filter(keep, node))
Base.copy(node::Node) = node

function tree_mapreduce(leaf::F, branch::G, combine::H, tree::Union{Node,Expression}, ::Type=Any) where {F,G,H}
    node = get_tree(tree)
    node.degree == 0 && return leaf(node)
    return combine(branch(node), (tree_mapreduce(leaf, branch, combine, child) for child in children(node))...)
end
tree_mapreduce(f, combine, tree::Union{Node,Expression}, ::Type=Any) = tree_mapreduce(f, f, combine, tree)

count_nodes(tree) = length(get_tree(tree))
count_constants(tree) = count(node -> node.kind == CONSTANT, get_tree(tree).flat)
count_depth(tree) = LawSearch.longest_path(_ -> true, get_tree(tree).flat)
compute_complexity(tree, options::Options) = LawSearch.complexity(options.setting.rules, get_tree(tree).flat)

function string_tree(tree::Union{Node,Expression}, options=nothing)
    (; flat, setting) = get_tree(tree)
    texts = fold(String, flat) do node, arguments
        node.kind == CONSTANT && return string(node.value)
        if node.kind == VARIABLE
            return setting.template === nothing ? setting.variable_names[node.index] : "#$(node.index)"
        end
        name = setting.language.operators[node.index].name
        is_infix = node.arity == 2 && Base.isoperator(name)
        return is_infix ? "($(arguments[1]) $name $(arguments[2]))" : "$name($(join(arguments, ", ")))"
    end
    text = only(texts)
    return flat[end].kind == CALL && startswith(text, '(') ? text[2:prevind(text, end)] : text
end

Base.show(io::IO, tree::Union{Node,Expression}) = print(io, string_tree(tree))
