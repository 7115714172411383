# The user's `elementwise_loss` as one of the core's kinds of `Loss`.

mismatch(prediction, target) = prediction == target ? 0.0 : 1.0

"""
The loss of one row, and whether it stayed at or above zero when tried. By default it is the squared
error of numbers, or else 0 or 1.
"""
function row_loss(description::Request, dialect::Dialect, @nospecialize(data::Dataset))
    given, domain = description["loss"], dialect.language.domain
    family = get(something(get(description, "noise", nothing), Request()), "family", nothing)
    family === nothing || return (family == "poisson" ? Poisson() : Bernoulli()), true
    given === nothing && return (domain.type <: Number ? SquaredError() : Discrepancy(mismatch)), true
    signature = "(prediction, target), or with weights (prediction, target, weight)"
    f = function_of(dialect.home, Source("elementwise_loss", given["source"]), signature, 2, 3)
    takes_weight = data.weights !== nothing && accepts(f, 3)
    if !takes_weight && !accepts(f, 2)
        throw(InputError("elementwise_loss", "takes a weight, but no `weights` were given."))
    end
    targets = spread_sample(data.y)
    pairs = [argument_lists(targets, 2); [Any[target, target] for target in targets]]
    nonnegative = !any(<(0), tried("elementwise_loss", "", f, takes_weight ? with_weight(pairs, 1.0) : pairs, Real))
    if takes_weight
        f = is_proportional(f, pairs, spread_sample(data.weights)) ? AtUnitWeight(f) : ReadsWeight(f)
    end
    return invokelatest(loss_of, f, domain, data)::Loss, nonnegative
end

with_weight(pairs::Vector{Vector{Any}}, weight::Float64) = [Any[pair..., weight] for pair in pairs]

"A loss of three arguments whose weight the core can apply."
struct AtUnitWeight{F}
    f::F
end
@inline (loss::AtUnitWeight)(prediction, target) = loss.f(prediction, target, 1.0)

"Whether the loss is its value at weight 1 times the weight, on these pairs and weights."
function is_proportional(@nospecialize(f), pairs::Vector{Vector{Any}}, weights::Vector{Any})
    return all(Iterators.product(pairs, Any[weights; 0.0; 0.3; 7.0])) do (pair, weight)
        one, weighted = attempt(f, Any[pair..., 1.0]), attempt(f, Any[pair..., weight])
        return one isa Real && isfinite(one) ? weighted isa Real && isapprox(weighted, weight * one; rtol=1e-6) : true
    end
end

function loss_of(f, domain::Domain, data::Dataset)
    @nospecialize
    f isa SymbolicRegression.L2DistLoss && return SquaredError()
    f isa SymbolicRegression.DistanceLoss && return Discrepancy(f)
    f isa SymbolicRegression.MarginLoss && return margin_loss(f, data)
    return domain.type <: Real && is_squared_error(f) ? SquaredError() : classified(f, domain, data)
end

function margin_loss(f, data::Dataset)
    @nospecialize
    row = findfirst(y -> y != 1 && y != -1, data.y)
    row === nothing && return LinkedLoss(f)
    advice = "For labels of 0 and 1, fit `2 * y - 1`."
    complaint = "`$(nameof(typeof(f)))` needs labels of -1 and 1, but row $(row - 1) is $(data.y[row])."
    throw(InputError("y", "$complaint $advice"))
end

"Whether `f` is a polynomial, and the squared error at points enough to tell."
function is_squared_error(@nospecialize f)
    body = trace(f, traced_variables(2))
    is_polynomial(node) =
        node.kind != CALL || BUILTIN_OPERATORS[node.index].name in ("+", "-", "*", "neg", "square", "abs")
    body !== nothing && all(is_polynomial, body) || return false
    points = ((0.3, -1.7), (2.9, 0.6), (-4.1e9, -1.3e9), (1.1e-9, 7e-9), (-5.3, 8.9))
    return all(((a, b),) -> isapprox(interpret(body, Any[a, b], Float64), (a - b)^2; rtol=1e-12), points)
end

"Up to 16 items, evenly spaced."
function spread_sample(@nospecialize(items::Vector))
    count = length(items)::Int
    return Any[items[i] for i in 1:cld(count, 16):count]
end
