"""
What a candidate is fitted to. Its type says how much the search may know of how a loss comes about:

    Criterion
    ├── Opaque            only the total
    │   ├── Objective     of the whole candidate: a `BlackBox`, or the `Trajectories` of a system
    │   └── FewRows       a loss on too few rows to tell trees apart
    └── Predictive        a prediction for each target
        ├── Composite     from a template, or compared all at once
        └── Casewise      and a loss for each row of one tree's values
            ├── RowWise      of any type
            └── Regression   of real numbers, with derivatives

None has the loss as a type parameter, so the search is compiled once for all losses.
"""
abstract type Criterion end
abstract type Opaque <: Criterion end
abstract type Objective <: Opaque end
abstract type Predictive <: Criterion end
abstract type Casewise <: Predictive end

struct Regression <: Casewise
    loss::Loss
end

struct RowWise <: Casewise
    loss::Loss
end

struct FewRows <: Opaque
    loss::Loss
end

"With fewer rows, outputs say too little about a tree."
const FEWEST_CASES = 4

"The criterion of one tree's values under a loss of single rows."
function criterion_for(@nospecialize(loss::Loss), language::Language, rows::Int)
    return is_real(language.domain) ? Regression(loss) : rows >= FEWEST_CASES ? RowWise(loss) : FewRows(loss)
end
criterion_for(criterion::Criterion, ::Language, ::Int) = criterion

"""
`predict(tree, dataset)` gives a vector, or `nothing` if it is invalid, and `loss` compares that with
the targets. Unless it is known to be `rowwise`, one row's prediction may depend on the others.
"""
struct Composite <: Predictive
    predict::Any
    loss::Loss
    rowwise::Bool
end

"""
`f(tree, dataset)`, called from all threads. If it has a method `f(tree, dataset, bound)`, it may
stop early with any loss above `bound`. With `batching`, the dataset may be some of the rows.
"""
struct BlackBox <: Objective
    f::Any
    takes_bound::Bool
    batching::Bool
end

BlackBox(@nospecialize(f); batching::Bool=false) = BlackBox(f, hasmethod(f, Tuple{Tree,Dataset,Float64}), batching)

"The loss of single rows or of all at once, or `nothing` if it is hidden."
loss_of(criterion::Criterion) = criterion.loss::Loss
loss_of(::Objective) = nothing

with_loss(::Regression, loss::Loss) = Regression(loss)
with_loss(criterion::Composite, loss::Loss) = Composite(criterion.predict, loss, criterion.rowwise)

is_reweighable(criterion::Criterion) = is_reweighable(criterion.loss)::Bool
is_reweighable(::Objective) = false

"Whether a row without weight can be left out and change nothing."
ignores_masked_rows(criterion::Criterion) = is_reweighable(criterion)
ignores_masked_rows(criterion::Composite) = criterion.rowwise && is_reweighable(criterion)

"How many numbers the likelihood is of."
observations(::Criterion, @nospecialize(data::Dataset)) = weighted_rows(data)::Int

"How many rows rank candidates, when the user allows a sample of `wanted`."
ranking_size(::Criterion, wanted::Int) = wanted
ranking_size(criterion::BlackBox, wanted::Int) = criterion.batching ? wanted : typemax(Int)
# The sparse search draws its own small samples, so a small ranking sample would only mislead.
ranking_size(::Regression, wanted::Int) = max(wanted, RANKING_ROWS)
