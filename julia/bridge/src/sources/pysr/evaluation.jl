"Objectives evaluate in their innermost loops, so each task keeps its own evaluator and columns."
struct Scratch{T}
    evaluator::Evaluator{T}
    columns::Vector{Vector{T}}
end

function task_scratch(::Type{T}, language::Language) where {T}
    scratch = get(task_local_storage(), :scratch, nothing)
    scratch isa Scratch{T} && scratch.evaluator.language === language && return scratch
    return task_local_storage(:scratch, Scratch(Evaluator{T}(language), Vector{T}[]))::Scratch{T}
end

"The values of a tree on `rows` rows of `columns`, and whether all are valid."
function values_of(setting::Setting, language::Language, tree::Tree, columns::Vector{Vector{T}}, rows::Int) where {T}
    check_lengths(columns, rows)
    return unchecked_values(setting, task_scratch(T, language).evaluator, tree, columns, rows)
end

function unchecked_values(setting::Setting, evaluator::Evaluator{T}, tree::Tree, columns, rows::Int) where {T}
    values = Vector{T}(undef, rows)
    valid = evaluate!(values, evaluator, tree, columns)
    valid || setting.filler === nothing || fill!(values, setting.filler::T)
    return values, valid
end

function read_feature!(column::Vector, X::AbstractMatrix, j::Integer)
    Base.require_one_based_indexing(X)
    j <= size(X, 1) || throw(DimensionMismatch("X has $(size(X, 1)) rows, and needs one for each feature"))
    resize!(column, size(X, 2))
    @inbounds for i in eachindex(column)
        column[i] = X[j, i]
    end
    return column
end

feature_columns(::Type{T}, X::AbstractMatrix) where {T} = Vector{T}[read_feature!(T[], X, j) for j in axes(X, 1)]

"""
    eval_tree_array(tree, X, options) -> (values, ok)

`X` has one row for each feature.
"""
function eval_tree_array(tree::Union{Node{T},Expression{T}}, X::AbstractMatrix, options=nothing) where {T}
    (; flat, setting) = get_tree(tree)
    (; evaluator, columns) = task_scratch(T, setting.language)
    for (i, node) in enumerate(flat)
        node.kind == VARIABLE && findfirst(other -> other === node, flat) == i || continue
        while length(columns) < node.index
            push!(columns, T[])
        end
        read_feature!(columns[node.index], X, node.index)
    end
    return unchecked_values(setting, evaluator, flat, columns, size(X, 2))
end

function (tree::Union{Node,AbstractExpression})(X::AbstractMatrix, options=nothing)
    return first(eval_tree_array(tree, X))
end

"`(values, derivative in feature i, ok)`"
function eval_diff_tree_array(tree::Union{Node{T},Expression{T}}, X::AbstractMatrix, _, i::Integer) where {T}
    (; flat, setting) = get_tree(tree)
    values, slopes, ok = with_slopes(get_tree(tree), X, [variable_derivative(setting, in_extended(setting, flat), i)])
    return values, vec(slopes), ok
end

"`(values, gradient, ok)`. The gradient has a row for each feature if `variable`, else for each constant."
function eval_grad_tree_array(tree::Union{Node,Expression}, X::AbstractMatrix, options=nothing; variable=false)
    setting = get_tree(tree).setting
    flat = in_extended(setting, get_tree(tree).flat)
    slopes = if variable === true || variable === Val(true)
        Tree[variable_derivative(setting, flat, i) for i in axes(X, 1)]
    else
        Tree[derivative(setting, flat, ==(at)) for at in findall(node -> node.kind == CONSTANT, flat)]
    end
    return with_slopes(get_tree(tree), X, slopes)
end

function with_slopes(node::Node{T}, X::AbstractMatrix, slopes::Vector{Tree}) where {T}
    values, ok = eval_tree_array(node, X)
    columns, gradient = feature_columns(T, X), Matrix{T}(undef, length(slopes), size(X, 2))
    for (i, slope) in enumerate(slopes)
        gradient[i, :], valid = values_of(node.setting, node.setting.extended, slope, columns, size(X, 2))
        ok &= valid
    end
    return values, gradient, ok
end
