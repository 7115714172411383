"Scores trees on one dataset, for one thread. `by` is a loss of one tree's values, or a whole criterion."
struct Scorer{T,B<:Union{Loss,Composite,Objective}}
    evaluator::Evaluator{T}
    data::Dataset{T}
    by::B
    total_weight::Float64
    "Whether no row's loss is negative, so that a partial sum can rule a candidate out."
    nonnegative::Bool
end

function Scorer(language::Language, data::Dataset{T}, by::Union{Loss,Composite,Objective}, nonnegative::Bool) where {T}
    return Scorer(Evaluator{T}(language, row_count(data)), data, by, total_weight(data), nonnegative)
end

function Scorer(language::Language, @nospecialize(data::Dataset), criterion::Union{Casewise,FewRows}, nonnegative::Bool)
    return Scorer(language, data, criterion.loss, nonnegative)
end

"The loss of a tree; Inf if it is invalid, and perhaps if it is above `bound`."
function score(@nospecialize(scorer::Scorer), tree::Tree, bound::Float64=Inf)
    # Untyped, so that the closure is not compiled again for each type of scorer.
    untyped = Ref{Scorer}(scorer)
    loss = guarded(() -> unguarded_score(untyped[], tree, bound)::Float64, scorer.evaluator.language::Language, "loss")
    return loss !== nothing && isfinite(loss) ? loss : Inf
end

"A short first block rules most candidates out. It is the same with no bound, so that sums agree."
const FIRST_BLOCK_ROWS = 64

function unguarded_score(scorer::Scorer{T,<:Loss}, tree::Tree, bound::Float64) where {T}
    (; evaluator, data) = scorer
    limit = scorer.nonnegative ? bound * scorer.total_weight : Inf
    total, offset = 0.0, 0
    while offset < row_count(data)
        rows = min(offset == 0 ? FIRST_BLOCK_ROWS : BLOCK_ROWS, row_count(data) - offset)
        values = evaluate_block!(evaluator, tree, data.columns, offset, rows)
        values === nothing && return Inf
        total += block_loss(scorer.by, values, data, offset, rows)
        total <= limit || return Inf
        offset += rows
    end
    return total / scorer.total_weight
end

function unguarded_score(scorer::Scorer{T,Composite}, tree::Tree, ::Float64) where {T}
    values = predictions(scorer, tree)
    return values === nothing ? Inf : mean_loss(scorer.by.loss, values, scorer.data)::Float64
end

function unguarded_score(scorer::Scorer{T,BlackBox}, tree::Tree, bound::Float64) where {T}
    (; f, takes_bound) = scorer.by
    return Float64(takes_bound ? f(tree, scorer.data, bound) : f(tree, scorer.data))
end

"A candidate's value on each of the scorer's rows, or `nothing` if one is invalid."
predictions(scorer::Scorer{T,Composite}, tree::Tree) where {T} = scorer.by.predict(tree, scorer.data)

function predictions(scorer::Scorer{T}, tree::Tree) where {T}
    result = Vector{T}(undef, row_count(scorer.data))
    return evaluate!(result, scorer.evaluator, tree, scorer.data.columns) ? result : nothing
end

# A user's loss may hide an invalid prediction, as a comparison does.
@inline validity(prediction::AbstractFloat) = 0 * Float64(prediction)
@inline validity(_) = 0.0

"The summed loss of `rows` predictions, for the rows of `data` after `offset`."
function block_loss(loss::Loss, values::Slice, data::Dataset, offset::Int, rows::Int)
    targets, total = Slice(data.y, offset), 0.0
    if data.weights === nothing
        @simd for i in 1:rows
            total += value(loss, values[i], targets[i]) + validity(values[i])
        end
    else
        weights = Slice(data.weights, offset)
        @simd for i in 1:rows
            total += value(loss, values[i], targets[i], weights[i]) + validity(values[i])
        end
    end
    return total
end

function mean_loss(loss::Loss, values::Vector, data::Dataset)
    return block_loss(loss, Slice(values, 0), data, 0, row_count(data)) / total_weight(data)
end
mean_loss(loss::BatchLoss, values::Vector, data::Dataset) = Float64(loss.f(values, data))

@inline loss_on_row(loss::Loss, prediction, data::Dataset, row::Int) =
    value(loss, prediction, data.y[row], weight_of(data, row))

function row_losses(loss::Loss, values::Vector, data::Dataset)
    losses = Vector{Float64}(undef, length(values))
    for row in eachindex(values)
        losses[row] = loss_on_row(loss, values[row], data, row)
    end
    return losses
end

"A real candidate's value on each of the scorer's rows, or `nothing` if one is invalid or the user's code throws."
function real_predictions(@nospecialize(scorer::Scorer), tree::Tree)
    untyped = Ref{Scorer}(scorer)
    values = guarded(() -> predictions(untyped[], tree), scorer.evaluator.language::Language, "loss")
    return values === nothing ? nothing : as_floats(values)
end
