# An equation is exact when its loss is within rounding of perfect and every row is right at its own
# scale. The mean alone would hide an error in small targets behind the rounding of large ones.

"""
For a tree whose loss is within rounding, the rows of `data` that are wrong all the same, and the
error of each as a share of its scale.
"""
function wrong_rows(problem::Problem, tree::Tree, @nospecialize(data::Dataset))::Tuple{Vector{Int},Vector{Float64}}
    is_hidden = problem.criterion isa BlackBox && is_template(problem)
    problem.language.domain.type <: Number && problem.floor.rounding > 0 && !is_hidden || return Int[], Float64[]
    values = predictions(Scorer(problem, data), tree)
    return values === nothing ? (Int[], Float64[]) : wrong_rows(problem, tree, data, values)
end

function wrong_rows(problem::Problem, tree::Tree, data::Dataset{T}, values::Vector{T}) where {T<:Number}
    (; y), rounding = data, rounding_error(data.y)
    # So split that rounding is allowed for even at a double root, where the values rise as `reach^2`.
    tolerance, reach = rounding^(3 / 5), rounding^(1 / 5)
    rows = findall(row -> abs(values[row] - y[row]) > tolerance * abs(y[row]) && weight_of(data, row) > 0, eachindex(y))
    # A loss that is blind to some change of the prediction, such as its scale, has its own idea of right.
    is_literal() = mean_loss(SquaredError(), values, data) <= tolerance^2 * mean_square(data, zero(T))
    !isempty(rows) && is_literal() || return Int[], Float64[]
    errors = Float64.(abs.(values[rows] .- y[rows]) ./ own_scales(problem, tree, subset(data, rows), reach))
    is_wrong = errors .> tolerance
    return rows[is_wrong], min.(errors[is_wrong], 1.0)
end

"""
The size of each target, or of the tree's value when one column or constant moves by the share
`reach`. A target that is small because larger terms cancel is only as precise as they are.
"""
function own_scales(problem::Problem, tree::Tree, data::Dataset{T}, reach::Float64) where {T<:Number}
    scales = Float64.(abs.(data.y))
    function widen!(moved_tree::Tree, moved_data::Dataset)
        values = guarded(() -> predictions(Scorer(problem, moved_data), moved_tree), problem.language, "loss")
        values === nothing || map!(max, scales, scales, Float64.(abs.(values::Vector{T})))
    end
    for i in findall(node -> has_value(node) && !is_by_level(node), tree)
        widen!(setindex!(copy(tree), with_value(tree[i], T(tree[i].value * (1 - reach))), i), data)
    end
    for (j, column) in enumerate(data.columns)
        # A template may read whole numbers as categories.
        is_moved = is_template(problem) ? !all(isinteger, column) : variable(j) in tree
        is_moved && widen!(tree, with_column(data, j, T.(column .* (1 - reach))))
    end
    return scales
end

"""
The mean error of a tree's rows at their own scales, given that its loss is within rounding. It is 0 if
the tree is exact.
"""
function hidden_error(problem::Problem, tree::Tree, @nospecialize(data::Dataset = problem.ranking_data))
    return sum(wrong_rows(problem, tree, data)[2]) / row_count(data)::Int
end

"Whether a tree with this loss on all rows is exact on all of them."
function is_exact_on_table(problem::Problem, tree::Tree, loss::Float64)
    return is_within_rounding(table_floor(problem), loss) && hidden_error(problem, tree, problem.data) == 0
end

"The rows weighted so that each counts at its own scale, for rows that the problem keeps hold of."
function at_own_scales(problem::Problem, @nospecialize(data::Dataset))
    return shared(problem, (:own_scales, objectid(data))) do
        with_weights(data, relative_weights(data, 0.0))
    end::Dataset
end

"Weights under which each row counts by its relative error, down to the share `least` of the median target."
function relative_weights(data::Dataset{<:Number}, least::Float64)
    sizes = Float64.(abs.(data.y))
    smallest = minimum(size -> size > 0 ? size : Inf, sizes)
    isfinite(smallest) || return data.weights
    foot = max(least * sort(sizes)[cld(end, 2)], least > 0 ? 1e-9 * least * maximum(sizes) : smallest)
    return something(data.weights, 1.0) ./ (1 .+ (sizes ./ foot) .^ 2)
end
