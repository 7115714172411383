abstract type Loss end

"A loss that is a weighted mean over rows, so that a candidate can be judged on some of them."
abstract type RowLoss <: Loss end

struct SquaredError <: RowLoss end

"""
`f(prediction, target)`, or `f(prediction, target, weight)` when the data has weights. Rows are
summed and divided by the total weight.
"""
struct Elementwise{F} <: RowLoss
    f::F
end

"""
`f(tree, dataset)`: any function of the whole candidate, called from all threads. If it has a
method `f(tree, dataset, bound)`, it may stop early with any loss above `bound`. With `batching`,
the dataset may be some of the rows.

An objective that compares predictions with the targets row by row may say so, which lets least
squares propose constants: `predict(tree, dataset)` gives a vector, or `nothing` if it is invalid,
and `row_loss` is the comparison.

A template may open its trees to the search for real laws. `tap(tree, dataset, hole, filling)` runs
it with the vector `filling`, unless that is `nothing`, in place of one tree's values. It gives that
tree's `arguments` and `values` and the `predictions`, or `nothing` unless it is called once a row.
"""
struct Objective <: Loss
    f::Any
    takes_bound::Bool
    batching::Bool
    predict::Any
    row_loss::Union{Nothing,RowLoss}
    tap::Any
end

function Objective(f; batching::Bool=false, predict=nothing, row_loss=nothing, tap=nothing)
    @nospecialize
    return Objective(f, hasmethod(f, Tuple{Tree,Dataset,Float64}), batching, predict, row_loss, tap)
end

"Whether nothing is known of how the loss comes about."
is_opaque(@nospecialize loss::Loss) = loss isa Objective && loss.predict === nothing

@inline row_loss(::SquaredError, prediction::Real, target::Real) = abs2(Float64(prediction) - Float64(target))
@inline row_loss(::SquaredError, prediction::Complex, target::Complex) = abs2(ComplexF64(prediction) - target)
@inline row_loss(loss::SquaredError, prediction, target, weight) = weight * row_loss(loss, prediction, target)
@inline row_loss(loss::Elementwise, arguments::Vararg{Any,N}) where {N} = Float64(loss.f(arguments...))

# A user's loss may hide an invalid prediction, as a comparison does.
@inline validity(prediction::AbstractFloat) = 0 * Float64(prediction)
@inline validity(_) = 0.0

"The summed loss of `rows` predictions, for the rows of `data` after `offset`."
function block_loss(loss::RowLoss, predictions::Slice, data::Dataset, offset::Int, rows::Int)
    targets, total = Slice(data.y, offset), 0.0
    if data.weights === nothing
        @simd for i in 1:rows
            total += row_loss(loss, predictions[i], targets[i]) + validity(predictions[i])
        end
    else
        weights = Slice(data.weights, offset)
        @simd for i in 1:rows
            total += row_loss(loss, predictions[i], targets[i], weights[i]) + validity(predictions[i])
        end
    end
    return total
end

"Scores trees on one dataset, for one thread."
struct Scorer{T,L<:Loss}
    evaluator::Evaluator{T}
    data::Dataset{T}
    loss::L
    total_weight::Float64
    "Whether no row's loss is negative, so that a partial sum can rule a candidate out."
    nonnegative::Bool
end

function Scorer(language::Language, data::Dataset{T}, loss::Loss, nonnegative::Bool) where {T}
    return Scorer(Evaluator{T}(language, row_count(data)), data, loss, total_weight(data), nonnegative)
end

"The loss of a tree; Inf if it is invalid, and perhaps if it is above `bound`."
function score(@nospecialize(scorer::Scorer), tree::Tree, bound::Float64=Inf)
    loss = try
        unguarded_score(scorer, tree, bound)::Float64
    catch error
        record_failure!(scorer.evaluator.language, "loss", error)
        Inf
    end
    return isfinite(loss) ? loss : Inf
end

function unguarded_score(scorer::Scorer{T,<:RowLoss}, tree::Tree, bound::Float64) where {T}
    (; evaluator, data) = scorer
    limit = scorer.nonnegative ? bound * scorer.total_weight : Inf
    total, offset = 0.0, 0
    while offset < row_count(data)
        # A short first block rules most candidates out. It is the same with no bound, so sums agree.
        rows = min(offset == 0 ? 64 : BLOCK_ROWS, row_count(data) - offset)
        predictions = evaluate_block!(evaluator, tree, data.columns, offset, rows)
        predictions === nothing && return Inf
        total += block_loss(scorer.loss, predictions, data, offset, rows)
        total <= limit || return Inf
        offset += rows
    end
    return total / scorer.total_weight
end

function unguarded_score(scorer::Scorer{T,Objective}, tree::Tree, bound::Float64) where {T}
    (; f, takes_bound) = scorer.loss
    return Float64(takes_bound ? f(tree, scorer.data, bound) : f(tree, scorer.data))
end
