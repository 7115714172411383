# What it costs to state a formula's constants as precisely as the data ask.

"The range that a constant was picked from: its own size, and for a power or a logarithm at least 1."
function prior_width(slot::Slot, value::Float64, terms::Vector{Term})
    slot.role != POWER && is_plain_number(slot.term, terms) && return 0.0
    return slot.role == COEFFICIENT ? abs(value) : max(abs(value), 1.0)
end

"""
The Occam factor, by Laplace's method: each constant costs the logarithm of its width over its error, given
those before it. So a weak term is cheap, a frequency that picks one of many aliases is dear, and a fit to
few rows gains nothing from the rows that its constants use up. `sharpness` turns a loss into a χ².

A linear constant is never charged for more than the spread of the targets, which frees it from their origin.
"""
function precision_costs(fitter::Fitter, widths::Vector{Float64}, sharpness::Float64)
    (; equations, tape), order = fitter, union(fitter.tape.linear, eachindex(widths))
    costs = conditional_costs(equations, sqrt(sharpness) .* widths, order)
    most = log1p(sharpness * (spread_of_values(fitter) + equations.unexplained)) / 2
    foreach(j -> costs[j] = min(costs[j], most), eachindex(tape.linear))
    return costs[widths[order] .> 0]
end

"For the constants in this order, where the equations are those of a χ²."
function conditional_costs(equations::NormalEquations, widths::Vector{Float64}, order::Vector{Int}=[1:length(widths);])
    sizes = [scale > 0 ? width / scale : 0.0 for (width, scale) in zip(widths, equations.scales)]
    k = length(widths)
    information = zeros(k, k)
    for (b, j) in enumerate(order), (a, i) in enumerate(order)
        information[a, b] = sizes[i] * sizes[j] * equations.gram[minmax(i, j)...] + (i == j) * (1 + 1e-13sizes[j]^2)
    end
    cholesky!(information, k) || return log1p.(sizes[order])
    return Float64[max(log(information[j, j]), 0) for j in 1:k]
end

"The loss that the mean of the tape's values would add, in place of them."
function spread_of_values(fitter::Fitter)
    (; tape) = fitter
    values, scales = root_values(tape), root_adjoints(tape)
    weight = sum(i -> scales[i]^2, 1:(tape.rows))
    mean = sum(i -> scales[i]^2 * values[i], 1:(tape.rows)) / weight
    return weight > 0 ? sum(i -> abs2(scales[i] * (values[i] - mean)), 1:(tape.rows)) : 0.0
end

"A constant within this many errors of zero is partly idle."
const NEEDED_ERRORS = 2.5

"With this few rows for each constant there is no discount, or a fit could gain from the rows that they use up."
const ROWS_PER_CONSTANT = 3

function precision_price(list::Prices, costs::Vector{Float64}, rows::Int)
    discount = list.precision_discount * max(1 - ROWS_PER_CONSTANT * length(costs) / rows, 0)
    return sum(cost -> (1 - discount) * cost + list.idle_price * max(1 - cost / log(NEEDED_ERRORS), 0), costs; init=0.0)
end

"Snapping costs at most about this many nats. The share that is given back leaves the closer of two fits ahead."
const SNAPPING_NATS, SNAPPING_REFUND = 2.5, 0.9

"The evidence is that of a form, wherever snapping has left its constants."
function snapping_credit(fitter::Fitter, sharpness::Float64)
    (; equations) = fitter
    return SNAPPING_REFUND * clamp(sharpness / 2 * dot_product(equations.move, equations.gradient), 0, SNAPPING_NATS)
end

"""
With no derivatives to go by, the first constant costs as if it explained all that the tree does (Zellner's g-prior),
and the `j`-th as if one part in `j^3`.
"""
function blind_price(problem::Problem, tree::Tree, loss::Float64, rows::Int)
    gain = explained_chi2(problem, loss, 1)
    costs = Float64[log1p(rows * (1 < gain < Inf ? gain : 1.0) / j^3) / 2 for j in 1:fitted_constants(problem, tree)]
    return precision_price(prices(problem), costs, rows)
end

"What a fit of this loss gains over the mean, on so many rows."
function explained_chi2(problem::Problem, loss::Float64, rows::Int)
    return 2rows * steepness(likelihood(problem), loss) * (baseline_loss(problem) - loss)
end

"The loss of predicting the mean target, or Inf if that cannot be tried."
function baseline_loss(problem::Problem)
    return shared(problem, :baseline_loss) do
        (; language, criterion, ranking_data), loss = problem, loss_of(problem.criterion)
        loss isa Bernoulli && return entropy(Float64(mean_target(ranking_data)))
        by = loss === nothing || loss isa BatchLoss ? criterion : loss
        by === criterion && is_template(problem) && return Inf
        return score(Scorer(language, ranking_data, by, false), [constant(mean_target(ranking_data))])
    end::Float64
end

entropy(share::Float64) = 0 < share < 1 ? -share * log(share) - (1 - share) * log1p(-share) : 0.0
