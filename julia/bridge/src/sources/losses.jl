"A loss of prediction and target, times the row's weight."
struct Weighted{F}
    f::F
end
@inline (loss::Weighted)(prediction, target, weight) = weight * loss.f(prediction, target)

mismatch(prediction, target) = prediction == target ? 0.0 : 1.0

"The loss of one row: the user's, else the squared error of numbers, else 0 or 1."
function row_loss(description::Request, dialect::Dialect, weighted::Bool)::RowLoss
    loss = description["loss"]
    if loss === nothing || loss["argument"] != "elementwise_loss" || loss["source"] === nothing
        dialect.language.domain.type <: Number && return SquaredError()
        return Elementwise(weighted ? Weighted(mismatch) : mismatch)
    end
    signature = "(prediction, target), or with weights (prediction, target, weight)"
    f = function_of(dialect.home, Source("elementwise_loss", loss["source"]), signature, 2, 3)
    f isa SymbolicRegression.L2DistLoss && return SquaredError()
    weighted && return Elementwise(accepts(f, 3) ? f : Weighted(f))
    accepts(f, 2) || throw(InputError("elementwise_loss", "takes a weight, but no `weights` were given."))
    return Elementwise(f)
end

"Try the loss on pairs of targets, and say whether it stayed at or above zero."
probe_loss(::SquaredError, @nospecialize(_::Dataset)) = true
function probe_loss(@nospecialize(loss::Elementwise), @nospecialize(data::Dataset))
    targets = spread_sample(data.y)
    lists = [argument_lists(targets, 2); [Any[target, target] for target in targets]]
    data.weights === nothing || foreach(list -> push!(list, 1.0), lists)
    return !any(<(0), tried("elementwise_loss", "", loss.f, lists, Real))
end

"Up to 16 items, evenly spaced."
function spread_sample(@nospecialize(items::Vector))
    count = length(items)::Int
    return Any[items[i] for i in 1:cld(count, 16):count]
end

"A candidate's values on every row of a dataset, or `nothing` if any is invalid."
struct Predictor
    setting::Setting
end

function (predictor::Predictor)(tree::Tree, @nospecialize(data::Dataset))
    values, valid = candidate_values(predictor.setting, tree, data.columns)
    return valid ? values : nothing
end

function candidate_values(setting::Setting, tree::Tree, @nospecialize(columns::Vector))
    (; language, template) = setting
    rows = length(columns[1])::Int
    template === nothing && return SymbolicRegression.values_of(setting, language, tree, columns, rows)
    values, valid = SymbolicRegression.template_values(setting, tree, columns)
    return values, valid && (language.domain.is_valid === nothing || all(language.domain.is_valid, values))
end

"An objective's `tap`, as the core describes it."
struct Tapper
    setting::Setting
end

tapper(setting::Setting) = setting.template === nothing ? nothing : Tapper(setting)

function (tapper::Tapper)(tree::Tree, data::Dataset{T}, hole::Int, filling) where {T}
    tap = SymbolicRegression.Tap{T}(hole, filling)
    values, valid = SymbolicRegression.template_values(tapper.setting, tree, data.columns, tap)
    tap.uses == 1 && length(tap.values) == row_count(data) || return nothing
    return (; tap.arguments, tap.values, predictions=valid ? values : nothing)
end

function mean_loss(loss::RowLoss, values::Vector, data::Dataset)
    return block_loss(loss, Slice(values, 0), data, 0, row_count(data)) / total_weight(data)
end

function template_loss(setting::Setting, @nospecialize(loss::RowLoss))
    predict = Predictor(setting)
    return Objective(; batching=true, predict, row_loss=loss, tap=tapper(setting)) do tree, data
        values = predict(tree, data)
        return values === nothing ? Inf : mean_loss(loss, values, data)
    end
end

"`make(dataset)`, kept for each of the few datasets that a search scores on."
struct PerDataset
    make::Any
    made::IdDict{Any,Any}
    lock::ReentrantLock
end

PerDataset(@nospecialize(make)) = PerDataset(make, IdDict(), ReentrantLock())

function (cache::PerDataset)(@nospecialize(data::Dataset))
    @lock cache.lock begin
        length(cache.made) > 8 && empty!(cache.made)
        return get!(() -> cache.make(data), cache.made, data.y)
    end
end

"A PySR objective, called with PySR's views of the candidate and the data."
struct WholeObjective
    f::Any
    setting::Setting
    view::Any
    datasets::PerDataset
    "All the data, if `f` takes the batch's rows as a fourth argument."
    whole::Any
end

function (objective::WholeObjective)(tree::Tree, @nospecialize(data::Dataset), cutoff::Float64=Inf)
    (; f, setting, view, datasets, whole) = objective
    candidate, options = view(tree, setting), Options(setting, cutoff)
    whole === nothing && return f(candidate, datasets(data), options)
    return f(candidate, datasets(data.source_rows === nothing ? data : whole), options, data.source_rows)
end

function whole_objective(loss::Request, dialect::Dialect, setting::Setting, @nospecialize(data), batching::Bool)
    argument, T = loss["argument"]::String, dialect.language.domain.type
    takes = argument == "loss_function" ? "tree" : "expression"
    signature = "($takes, dataset, options). For a loss of (prediction, target), use `elementwise_loss`"
    f = function_of(dialect.home, Source(argument, loss["source"]), signature, 3, 4)
    PySRNode, PySRDataset = SymbolicRegression.Node{T}, SymbolicRegression.Dataset{T,dialect.values.loss_type}
    view = if setting.template !== nothing
        SymbolicRegression.TemplateExpression{T}
    else
        takes == "tree" ? PySRNode : SymbolicRegression.Expression ∘ PySRNode
    end
    datasets = PerDataset(rows -> PySRDataset(rows, setting.variable_names))
    takes_rows = accepts(f, 4) && !any(method -> method.isva, invokelatest(methods, f, NTuple{4,Any}))
    objective = WholeObjective(f, setting, view, datasets, takes_rows ? data : nothing)
    return Objective(objective; batching, tap=tapper(setting))
end
