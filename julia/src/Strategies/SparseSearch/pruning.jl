# Pruning by the fit's own curvature, as in Optimal Brain Surgeon (Hassibi and Stork, 1993).

"Holding a parameter at `value` would save about `saving` nodes."
struct Cut
    parameter::Int
    value::Float64
    saving::Float64
end

"The nodes saved by holding a free power at this value."
function power_saving(power::Float64)
    power == 0 && return 6.0
    abs(power) == 1 && return 4.0
    return isinteger(power) || abs(power) == 0.5 ? 3.0 : 1.0
end

"The ways to settle parameter `i`; a saving of 0 marks one that does not apply."
function cuts(ops::OperatorSet, slot::Slot, i::Int, value::Float64)
    none = Cut(i, value, 0)
    if slot.role == POWER
        plain, whole = nearest_plain_power(ops, value, true), nearest_plain_power(ops, value, false)
        return Cut(i, plain, power_saving(plain)), Cut(i, whole, power_saving(whole))
    end
    slot.role == LOG_COEFFICIENT && return none, none
    return Cut(i, 0.0, rough_size(slot.term) + 1), is_constant(slot.term) ? none : Cut(i, sign(value), 2)
end

"""
Make the cuts that raise the logarithm of the loss by less than `price` for each node saved, the
cheapest first. With `plain_powers`, every power is settled whatever it costs. Returns how many.
"""
function prune!(
    space::Workspace, values::Vector{Float64}, loss::Float64, price::Float64, plain_powers::Bool;
    most::Int=length(values),
)
    inverse = inverse_hessian!(space.fitter, values)
    inverse === nothing && return 0
    slots, held = space.program.slots, falses(length(values))
    for _ in 1:most
        best, least, rise = Cut(0, 0, 0), price, 0.0
        for (i, slot) in enumerate(slots)
            held[i] && continue
            for cut in cuts(space.ops, slot, i, values[i])
                cut.saving > 0 || continue
                cost = (values[i] - cut.value)^2 / abs(inverse[i, i])
                rate = log1p(cost / loss) / cut.saving
                if slot.role == POWER && plain_powers
                    rate = price * rate / (1 + rate)
                end
                if rate < least
                    best, least, rise = cut, rate, cost
                end
            end
        end
        spend!(space, pruning_work(length(slots)))
        best.parameter == 0 && break
        hold!(values, inverse, best.parameter, best.value)
        held[best.parameter], loss = true, loss + rise
    end
    any(held) && write_back!(space.program, values)
    return count(held)
end

"The loss of the formula just fitted, made worse if it has a pole or breaks the shape."
function ranked_loss(space::Workspace, values::Vector{Float64}, fitted::Float64)
    loss = shaped_loss(space.problem.rules.shape, space.problem, space.program.tree, values, fitted)::Float64
    is_at_floor(space, loss) && return loss
    evaluate_at!(space.fitter, values)
    return crosses_pole(space.fitter.tape) ? POLE_PENALTY * loss : loss
end

"Rounds of fitting and pruning, and the steps of a fit after a cut and of one that goes on."
const PRUNING_ROUNDS, REFITTING_STEPS, FURTHER_STEPS = 4, 8, 12

"""
Fit a formula, then simplify it for as long as that is worth `price` a node. Each stage whose loss
is near `bar` goes to `offer(formula, loss)`, which may keep it.
"""
function fit_and_prune!(offer::F, space::Workspace, formula::Sum, bar::Float64, price::Float64) where {F}
    (; ops) = space
    plain_powers = !has_real_powers(ops) || chance(space, space.priors.plain_powers)
    values, loss = fit_formula!(space, formula; iterations=space.priors.first_steps)
    loss < 4bar || return nothing
    for _ in 1:PRUNING_ROUNDS
        # A fit that is still falling fast may be on its way to the law.
        before = Inf
        while loss < min(0.7before, 2bar) && !is_at_floor(space, loss)
            before = loss
            values, loss = fit_formula!(space, formula; iterations=FURTHER_STEPS)
        end
        loss < 2bar || return nothing
        fitted, rank = clone(formula), ranked_loss(space, values, loss)
        made = prune!(space, values, loss, price, plain_powers)
        spend!(space, normalizing_work(length(space.program.tree)))
        offer(normalize!(ops, settle!(fitted)), rank)
        made == 0 && return nothing
        normalize!(ops, settle!(formula))
        values, loss = fit_formula!(space, formula; iterations=REFITTING_STEPS)
    end
    isfinite(loss) && offer(normalize!(ops, formula), ranked_loss(space, values, loss))
    return nothing
end
