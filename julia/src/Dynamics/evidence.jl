# What a system pays beside the nats of its fit.

degree(t::Term) = sum(f -> f.origin == GROUP ? 0.0 : abs(f.power), t.factors)

"The price of the forms of a system's equations."
function system_price(problem::Problem, tree::Tree)
    list, bill = tuned(DynamicsSettings, problem), Bill(problem)
    total, earlier = spelling_price(problem, tree), UInt[]
    for (formula, columns) in zip(formulas_of(problem, tree), problem.inputs)
        terms = filter(!is_constant, formula)
        total += formula_price!(bill, formula, columns) + list.bare_term_price * count(!is_free, terms)
        total += list.rate_function_price * count(f -> f.origin == APPLIED, all_factors(formula))
        total += list.degree_price * sum(t -> max(degree(t) - 2, 0), terms; init=0.0)
        keys = UInt[factors_key(t, false) for t in terms]
        for (t, key) in zip(terms, keys)
            key in earlier || continue
            total -= list.shared_term_refund * formula_price!(bill, [Term(1, t.factors, false)], columns)
        end
        append!(earlier, keys)
    end
    return total
end

"""
Errors below this share of a state's size may be those of the solver that made the data. They are not independent,
so what a system gains below it counts as on so many values, and no constant pays for more precision than this.
"""
const SOLVER_ERROR, INDEPENDENT_ERRORS, MOST_PRECISION_COST = 3e-4, 15, 8.0

"The nats that a state gains from errors that are smaller than a solver's."
function fine_gain(recording::Recording, fit::Fit, state::Int)
    spread, foot = recording.spreads[state], recording.feet[state]
    log_size(value) = isnan(value) ? 0.0 : vector_log(SOLVER_ERROR^2 * min((value^2 + foot^2) / spread^2, 1.0)) / 2
    return max(sum(log_size, view(recording.values, state, :)) - fit.nats[state], 0.0)
end

is_all_fine(recording::Recording, fit::Fit) = all(state -> fine_gain(recording, fit, state) > 0, eachindex(fit.nats))

"The description length of a fitted system."
function system_nats(problem::Problem, recording::Recording, fit::Fit)
    total = sum(fit.nats)
    for (state, count) in enumerate(recording.counts)
        total += fine_gain(recording, fit, state) * max(1 - INDEPENDENT_ERRORS / count, 0)
    end
    costs = min.(fit.precision_costs, MOST_PRECISION_COST)
    price = system_price(problem, fit.tree) + precision_price(tuned(Prices, problem), costs, sum(recording.counts))
    return total + (price - transfer_credit(problem, fit.tree, costs)) * (1 + doubt_of(problem, fit))
end

function doubt_of(problem::Problem, fit::Fit)
    (; doubt, doubted_freedoms), states = tuned(DynamicsSettings, problem), eachindex(fit.nats)
    least, half = doubted_freedoms
    excess = max(sum(state -> disturbance_freedom(fit.freedoms, state), states) / length(states) - least, 0)
    return doubt * excess / (excess + half - least)
end

"""
What one state loses, another often gains. So a term whose coefficient matches, but for its sign, that of the same term
in an earlier equation need not pay for its digits again.
"""
function transfer_credit(problem::Problem, tree::Tree, costs::Vector{Float64})
    sizes, earlier, total = abs.(real_value.(filter(is_fitted, tree))), Term[], 0.0
    for formula in formulas_of(problem, tree)
        for t in formula, twin in earlier
            place = findlast(==(abs(t.coefficient)), sizes)
            is_pair = !is_constant(t) && t.coefficient * twin.coefficient < 0
            place !== nothing && is_pair && factors_key(t, false) == factors_key(twin, false) || continue
            errors = (1 + twin.coefficient / t.coefficient) * exp(costs[place])
            total += max(tuned(DynamicsSettings, problem).transfer_refund * costs[place] - errors^2 / 2, 0)
        end
        append!(earlier, formula)
    end
    return total
end

function equation_price(criterion::Trajectories, job::Job, tree::Tree, ::Float64, rows::Int)
    (; problem) = job
    stage = rows == table_rows(problem) ? criterion.whole : criterion.ranking
    fit, work = scored_fit(criterion, problem.language, stage, tree)
    spend!(job, work)
    fit === nothing && return Inf
    return with_shooting(criterion, problem.language, stage) do shooting
        simulated = simulation_price(problem, shooting.flow, fit)
        spend!(job, shooting)
        return system_nats(problem, stage.recording, fit) - sum(fit.nats) + simulated
    end
end

"Whether a system follows the recording to within about the least noise, which no other can much improve on."
function is_flawless(criterion::Trajectories, search::SearchState, member::Member)
    (; recording), (; language) = criterion.ranking, search.problem
    # A long system may be a close likeness of a shorter one.
    search.steps - search.improved_at >= length(member.tree) ÷ 2state_count(recording) || return false
    fit = first(scored_fit(criterion, language, criterion.ranking, member.tree))
    is_close(state) = fine_gain(recording, fit, state) > recording.counts[state] * log(SOLVER_ERROR / 30LEAST_NOISE)
    return fit !== nothing && all(is_close, 1:state_count(recording))
end
