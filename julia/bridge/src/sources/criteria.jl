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

"A problem's `substitute_part`, as the core describes it."
struct PartSubstitution
    setting::Setting
end

function (substitution::PartSubstitution)(tree::Tree, data::Dataset{T}, hole::Int, filling) where {T}
    tap = SymbolicRegression.Tap{T}(hole, filling)
    values, valid = SymbolicRegression.template_values(substitution.setting, tree, data.columns, tap)
    tap.uses == 1 && length(tap.values) == row_count(data) || return nothing
    return (; tap.arguments, tap.values, predictions=valid ? values : nothing)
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
    return BlackBox(objective; batching)
end
