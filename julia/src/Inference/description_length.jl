# The one score of an equation: its negative log evidence, or the length in nats of a description of the
# equation and then of its errors. It ranks in the search, and picks the answer.

"The description length on all rows of a tree that has this loss on them. Only differences mean anything."
function description_length(problem::Problem, tree::Tree, loss::Float64, exact::Bool)
    job, floor = Job(problem, Xoshiro(0)), table_floor(problem)
    measure, rows = likelihood(problem, floor), table_rows(problem) * (is_real(problem.language.domain) ? 1 : 2)
    least = floor.perfect + floor.rounding
    exact && return rows * row_nats(measure, least)
    loss = max(loss, least + 3floor.rounding)
    return rows * row_nats(measure, loss) + equation_price(job, tree, loss, rows)
end

"What is added to the negative log-likelihood of so many `rows`: for the form, the constants, poles and patterns."
function equation_price(job::Job, tree::Tree, loss::Float64, rows::Int)
    (; problem), fitted = job, fitted_constants(job.problem, tree)
    spend!(job, PRICING_WORK * length(tree))
    # With no derivatives to say how precise the constants are, the rows that they leave spare must do.
    blind_price = fitted * log1p(rows) / 2 * rows / max(rows - fitted, 1)
    problem.criterion isa Regression || return form_price(problem, tree) + blind_price
    formula = only(formulas_of(problem, tree))
    total = spelling_price(problem, tree) + formula_price(Bill(problem), formula, only(problem.inputs))
    total += something(fit_price(job, formula, loss, rows), blind_price) + pole_price(problem, tree, loss, rows)
    return total + prices(problem).missing_phase_price * count(f -> lacks_phase(problem, f), all_factors(formula))
end

function fitted_constants(problem::Problem, tree::Tree)
    return count(node -> has_value(node) && !(is_real(problem.language.domain) && is_round(node)), tree)
end

"The price of a formula's precision, less the credit for its pattern; `nothing` if it has no derivatives."
function fit_price(job::Job, formula::Sum, loss::Float64, rows::Int)
    (; problem), program = job, Program(operator_set(job.problem))
    return with_fitter(problem, kept_sample(problem, problem.ranking_data, problem.criterion.loss)) do fitter
        point, terms = load!(fitter, compile!(program, formula)), filter!(is_free, all_terms(formula))
        widths = Float64[prior_width(slot, x, terms) for (slot, x) in zip(program.slots, point)]
        append!(fitter.held, iszero.(widths))
        is_linearized = linearize!(fitter, point) && isfinite(fitter.equations.unexplained)
        spend!(job, fitter)
        is_linearized || return nothing
        sharpness = 2rows * steepness(likelihood(problem), loss)
        credit = pattern_credit(problem, fitter, rows) + snapping_credit(fitter, sharpness)
        return prices(problem).precision_weight * precision_price(fitter, widths, sharpness) - credit
    end
end

"Snapping costs at most about this many nats. The share that is given back leaves the closer of two fits ahead."
const SNAPPING_NATS, SNAPPING_REFUND = 2.5, 0.9

"The evidence is that of a form, wherever snapping has left its constants."
function snapping_credit(fitter::Fitter, sharpness::Float64)
    (; equations) = fitter
    solve!(_ -> 1e-6, equations) || return 0.0
    return SNAPPING_REFUND * clamp(sharpness / 2 * dot_product(equations.move, equations.gradient), 0, SNAPPING_NATS)
end

"The range that a constant was picked from: its own size, and for a power or a logarithm at least 1."
function prior_width(slot::Slot, value::Float64, terms::Vector{Term})
    slot.role != POWER && is_plain_number(slot.term, terms) && return 0.0
    return slot.role == COEFFICIENT ? abs(value) : max(abs(value), 1.0)
end

const PRICING_WORK = 600

"""
The Occam factor, by Laplace's method: each constant costs the logarithm of its width over its error, given
those before it. So a weak term is cheap, a frequency that picks one of many aliases is dear, and a fit to
few rows gains nothing from the rows that its constants use up. `sharpness` turns a loss into a χ².

A linear constant is never charged for more than the spread of the targets, which frees it from their origin.
"""
function precision_price(fitter::Fitter, widths::Vector{Float64}, sharpness::Float64)
    (; equations, tape), k = fitter, length(widths)
    sizes = [scale > 0 ? sqrt(sharpness) * width / scale : 0.0 for (width, scale) in zip(widths, equations.scales)]
    order, information = union(tape.linear, 1:k), zeros(k, k)
    for (b, j) in enumerate(order), (a, i) in enumerate(order)
        information[a, b] = sizes[i] * sizes[j] * equations.gram[minmax(i, j)...] + (i == j) * (1 + 1e-13sizes[j]^2)
    end
    cholesky!(information, k) || return sum(size -> log1p(size), sizes; init=0.0)
    most = log1p(sharpness * (spread_of_values(fitter) + equations.unexplained)) / 2
    return sum(j -> min(log(information[j, j]), j <= length(tape.linear) ? most : Inf), 1:k; init=0.0)
end

"The loss that the mean of the tape's values would add, in place of them."
function spread_of_values(fitter::Fitter)
    (; tape) = fitter
    values, scales = root_values(tape), root_adjoints(tape)
    weight = sum(i -> scales[i]^2, 1:(tape.rows))
    mean = sum(i -> scales[i]^2 * values[i], 1:(tape.rows)) / weight
    return weight > 0 ? sum(i -> abs2(scales[i] * (values[i] - mean)), 1:(tape.rows)) : 0.0
end

"The most correlation that earns credit, and the price of naming any."
const MOST_CORRELATION, PATTERN_PRICE = 0.95, 2.0

"""
Residuals that follow each other along a column, as in a time series, are shorter to send each from the one
before. Without this credit, terms would be paid for tracing them.
"""
function pattern_credit(problem::Problem, fitter::Fitter, rows::Int)
    orders = is_whole(fitter) ? column_orders(problem, fitter.sample.data) : Vector{Int}[]
    isempty(orders) && return 0.0
    correlation = clamp(maximum(order -> serial_correlation(fitter.residuals, order), orders), 0, MOST_CORRELATION)
    seen = effective_rows(problem)
    saving = -seen / 2 * log1p(-correlation^2) - PATTERN_PRICE - log(length(orders) * sqrt(seen))
    return saving > 0 ? saving * rows / seen : 0.0
end

function pole_price(problem::Problem, tree::Tree, loss::Float64, rows::Int)
    kind, (shown, unshown), measure = poles_of(problem, tree), prices(problem).pole_prices, likelihood(problem)
    kind == UNSHOWN_POLE || return kind == SHOWN_POLE ? shown : 0.0
    return unshown + rows * steepness(measure, loss) * excess(problem, loss) * log(POLE_PENALTY)
end
