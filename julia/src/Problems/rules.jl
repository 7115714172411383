"""
What makes a tree a valid answer. Operators are given by their position in the language, and an
empty list of complexities means 1 each.
"""
Base.@kwdef struct Rules
    maxsize::Int = 30
    maxdepth::Int = typemax(Int)
    operator_complexity::Vector{Float64} = Float64[]
    variable_complexity::Vector{Float64} = Float64[]
    constant_complexity::Float64 = 1.0
    "A function from a tree to an integer, which replaces the three above."
    complexity_mapping::Any = nothing
    "For an operator, the greatest complexity of each argument; -1 leaves one free."
    argument_caps::Dict{Int,Vector{Int}} = Dict()
    "`(outer, inner, k)`: at most `k` inners on any path below an outer."
    nesting_caps::Vector{NTuple{3,Int}} = NTuple{3,Int}[]
    units::Union{Nothing,Units} = nothing
end

function complexity(rules::Rules, node::Node)
    node.kind == PARAMETER && return 0.0
    node.kind == CONSTANT && return rules.constant_complexity
    return get(node.kind == CALL ? rules.operator_complexity : rules.variable_complexity, node.index, 1.0)
end

function complexity(rules::Rules, tree::Tree)
    rules.complexity_mapping === nothing || return Int(rules.complexity_mapping(tree))::Int
    return round(Int, sum(node -> complexity(rules, node), tree))
end

"The most nodes for which `counts(node)` holds on any path from a root to a leaf."
function longest_path(counts::F, tree::Tree) where {F}
    return maximum(fold((node, below) -> counts(node) + maximum(below; init=0), Int, tree))
end

function within_argument_caps(rules::Rules, tree::Tree, root::Int)
    caps = get(rules.argument_caps, tree[root].index, nothing)
    caps === nothing && return true
    return all(zip(caps, argument_spans(tree, root))) do (cap, range)
        cap < 0 || complexity(rules, tree[range]) <= cap
    end
end

function within_nesting_caps(rules::Rules, tree::Tree, root::Int)
    return all(rules.nesting_caps) do (outer, inner, cap)
        outer == tree[root].index || return true
        below = tree[first(span(tree, root)):(root - 1)]
        return longest_path(node -> node.kind == CALL && node.index == inner, below) <= cap
    end
end

"Whether the tree keeps the caps on arguments and nesting, as each of its subtrees then does."
function within_caps(rules::Rules, tree::Tree)
    isempty(rules.argument_caps) && isempty(rules.nesting_caps) && return true
    return all(eachindex(tree)) do i
        tree[i].kind != CALL || (within_argument_caps(rules, tree, i) && within_nesting_caps(rules, tree, i))
    end
end

"Whether the tree keeps every rule but `maxsize`."
function is_well_formed(rules::Rules, language::Language, tree::Tree)
    length(tree) <= rules.maxdepth || longest_path(_ -> true, tree) <= rules.maxdepth || return false
    return within_caps(rules, tree) && (rules.units === nothing || is_consistent(rules.units, language, tree))
end
