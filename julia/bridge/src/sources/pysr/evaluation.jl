"The values of a tree on `rows` rows of `columns`, and whether all are valid."
function values_of(setting::Setting, language::Language, tree::Tree, columns::Vector{Vector{T}}, rows::Int) where {T}
    check_lengths(columns, rows)
    # Objectives evaluate in their innermost loops, so each task keeps its scratch space.
    storage = task_local_storage()
    evaluator = get(storage, :evaluator, nothing)
    if !(evaluator isa Evaluator{T} && evaluator.language === language)
        evaluator = storage[:evaluator] = Evaluator{T}(language)
    end
    values = Vector{T}(undef, rows)
    valid = evaluate!(values, evaluator, tree, columns)
    valid || setting.filler === nothing || fill!(values, setting.filler::T)
    return values, valid
end

function feature_columns(::Type{T}, X::AbstractMatrix) where {T}
    Base.require_one_based_indexing(X)
    columns = Vector{Vector{T}}(undef, size(X, 1))
    for j in eachindex(columns)
        column = columns[j] = Vector{T}(undef, size(X, 2))
        for i in eachindex(column)
            column[i] = X[j, i]
        end
    end
    return columns
end

"""
    eval_tree_array(tree, X, options) -> (values, ok)

`X` has one row for each feature.
"""
function eval_tree_array(tree::Union{Node{T},Expression{T}}, X::AbstractMatrix, options=nothing) where {T}
    (; flat, setting) = get_tree(tree)
    return values_of(setting, setting.language, flat, feature_columns(T, X), size(X, 2))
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
