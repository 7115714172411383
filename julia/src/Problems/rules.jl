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
    shape::Shape = AnyShape()
    "For each column, how many levels it has if it is categorical, and else 0. Such a column is no variable."
    levels::Vector{Int} = Int[]
    "The one form that is allowed, of which only the named constants are to be found."
    formula::Union{Nothing,Tree} = nothing
    "For a system, the rules of each equation. Only the complexities and `maxsize` then hold for the whole."
    parts::Vector{Rules} = Rules[]
end

Rules(rules::Rules; changes...) = Rules(; (name => getfield(rules, name) for name in fieldnames(Rules))..., changes...)

is_categorical(rules::Rules, column::Integer) = get(rules.levels, column, 0) > 0
has_categories(rules::Rules) = any(>(0), rules.levels)

function complexity(rules::Rules, node::Node)
    node.kind == PARAMETER && return 0.0
    is_by_level(node) && return rules.constant_complexity + get(rules.variable_complexity, level_column(node), 1.0)
    is_number(node) && return rules.constant_complexity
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

"By how much the arguments of the call at `root` pass their caps."
function argument_excess(rules::Rules, tree::Tree, root::Int)
    caps = get(rules.argument_caps, tree[root].index, nothing)
    caps === nothing && return 0
    return sum(zip(caps, argument_spans(tree, root))) do (cap, range)
        cap < 0 ? 0 : max(complexity(rules, tree[range]) - cap, 0)
    end
end

function nesting_excess(rules::Rules, tree::Tree, root::Int)
    return sum(rules.nesting_caps; init=0) do (outer, inner, cap)
        outer == tree[root].index || return 0
        below = tree[first(span(tree, root)):(root - 1)]
        return max(longest_path(node -> node.kind == CALL && node.index == inner, below) - cap, 0)
    end
end

has_caps(rules::Rules) = !isempty(rules.argument_caps) || !isempty(rules.nesting_caps)

"By how much the tree passes the caps on arguments, nesting and depth. If by nothing, so does each subtree."
function cap_excess(rules::Rules, tree::Tree)
    total = length(tree) <= rules.maxdepth ? 0 : max(longest_path(_ -> true, tree) - rules.maxdepth, 0)
    has_caps(rules) || return total
    for i in eachindex(tree)
        total += tree[i].kind == CALL ? argument_excess(rules, tree, i) + nesting_excess(rules, tree, i) : 0
    end
    return total
end

"Whether a leaf takes a category for a number, or a number for a category."
function misreads_column(rules::Rules, node::Node)
    node.kind == VARIABLE && return is_categorical(rules, node.index)
    return is_by_level(node) && !is_categorical(rules, level_column(node))
end

"Whether the tree keeps every rule but `maxsize`."
function is_well_formed(rules::Rules, language::Language, tree::Tree)::Bool
    isempty(rules.parts) || return all(zip(rules.parts, tree_spans(tree))) do (part, range)
        complexity(part, tree[range]) <= part.maxsize && is_well_formed(part, language, tree[range])
    end
    any(node -> misreads_column(rules, node), tree) && return false
    rules.formula === nothing || shape_hash(tree) == shape_hash(rules.formula) || return false
    return cap_excess(rules, tree) == 0 && (rules.units === nothing || is_consistent(rules.units, language, tree))
end
