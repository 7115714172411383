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

const PRICING_WORK = 600

"What is added to the negative log-likelihood of so many `rows`: for the form, the constants, poles and patterns."
function equation_price(job::Job, tree::Tree, loss::Float64, rows::Int)
    spend!(job, PRICING_WORK * length(tree))
    return equation_price(job.problem.criterion, job, tree, loss, rows)::Float64
end

function equation_price(::Criterion, job::Job, tree::Tree, loss::Float64, rows::Int)
    return form_price(job.problem, tree) + blind_price(job.problem, tree, loss, rows)
end

function equation_price(::Regression, job::Job, tree::Tree, loss::Float64, rows::Int)
    (; problem) = job
    if any(node -> is_named(node) || is_by_level(node), tree)
        form = regression_price(problem, tree, form_price(problem, tree), loss, rows)
        return form + written_price(job, tree, loss, rows) + wildness_price(job, tree, loss, rows)
    end
    formula = only(formulas_of(problem, tree))
    total = spelling_price(problem, tree) + formula_price!(Bill(problem), formula, only(problem.inputs))
    total = regression_price(problem, tree, total, loss, rows)
    # The curvature of another loss is only a guess, and that of an absolute error is infinite on some rows.
    by_derivatives = problem.criterion.loss isa Statistical ? fit_price(job, tree, formula, loss, rows) : nothing
    total += @something(by_derivatives, blind_price(problem, tree, loss, rows))
    total += wildness_price(job, tree, loss, rows) + tracing_gain(problem, loss, rows)
    total += prices(problem).flatness_price / rows * !any(node -> node.kind == VARIABLE, tree)
    return total + prices(problem).missing_phase_price * count(f -> lacks_phase(problem, f), all_factors(formula))
end

function fitted_constants(problem::Problem, tree::Tree)
    return count(i -> !(is_real(problem.language.domain) && is_round(tree[i])), constant_places(tree))
end

"The problem with few enough ranking rows for a fitter to hold them all at once."
function pricing_problem(problem::Problem)
    ranking_rows(problem) > LARGE_TABLE || return problem
    plan = SamplePlan(RANKING_ROWS, problem.plan.hard_rows)
    return shared(() -> replanned(problem, plan), problem, :pricing)::Problem
end

"The price of what a formula's derivatives show; `nothing` if it has no value on some row, as `0^c` has none."
function fit_price(job::Job, tree::Tree, formula::Sum, loss::Float64, rows::Int)
    problem = pricing_problem(job.problem)
    program, list = Program(operator_set(problem)), prices(problem)
    allowed_rounding = 1e4problem.floor.rounding
    return with_fitter(problem, kept_sample(problem, problem.ranking_data, problem.criterion.loss)) do fitter
        is_as_scored = !is_sampled(problem) && !(problem.criterion.loss isa Bernoulli)
        ranking_loss = is_as_scored ? loss : plain_loss!(fitter, load!(fitter, tree))
        point, terms = load!(fitter, compile!(program, formula)), filter!(is_free, all_terms(formula))
        widths = Float64[prior_width(slot, x, terms) for (slot, x) in zip(program.slots, point)]
        append!(fitter.held, iszero.(widths))
        own_loss = plain_loss!(fitter, point)
        isfinite(own_loss) || return nothing
        # Only constants near the limits of the floats make the derivatives overflow, or the two spellings differ.
        is_sound = is_solved!(fitter, point) && own_loss <= penalized(problem, ranking_loss, 1.1) + allowed_rounding
        spend!(job, fitter)
        is_sound || return Inf
        sharpness = 2rows * steepness(likelihood(problem), loss)
        credit = pattern_credit(problem, settled_residuals(fitter), rows) + snapping_credit(fitter, sharpness)
        costs = precision_costs(fitter, widths, sharpness)
        return precision_price(list, costs, rows) + spike_price(problem, tree, fitter) - credit
    end
end

function pole_price(problem::Problem, tree::Tree, loss::Float64, rows::Int)
    kind, (shown, unshown), measure = poles_of(problem, tree), prices(problem).pole_prices, likelihood(problem)
    kind == UNSHOWN_POLE || return kind == SHOWN_POLE ? shown : 0.0
    return unshown + rows * steepness(measure, loss) * excess(problem, loss) * log(POLE_PENALTY)
end

"Of two equal fits of a formula, the one with fewer negative constants is likely the one that was meant."
const NEGATIVE_PRICE = 0.02

"What tells two fits of the user's formula apart, beside their losses."
function fitting_price(job::Job, tree::Tree, loss::Float64, rows::Int)
    offsets = varies_by_level(tree) ? written_price(job, tree, loss, rows) : 0.0
    signs = count(i -> real_value(tree[i]) < 0, constant_places(tree)) * NEGATIVE_PRICE
    return pole_price(job.problem, tree, loss, rows) + offsets + signs
end
