# Pruning and snapping by the fit's own covariance, as in Hassibi and Stork's Optimal Brain Surgeon.

"Holding a parameter at `value` would save about `saving` nodes."
struct Cut
    parameter::Int
    value::Float64
    saving::Float64
end

"The ways to settle parameter `i`; a saving of 0 marks one that does not apply."
function cuts(words::Vocabulary, slot::Slot, i::Int, value::Float64)
    none = Cut(i, value, 0)
    if slot.role == POWER
        plain = nearest_plain_power(words, value, true)
        whole = nearest_plain_power(words, value, false)
        saving(power) = power == 0 ? 6.0 : abs(power) == 1 ? 4.0 : isinteger(power) || abs(power) == 0.5 ? 3.0 : 1.0
        return Cut(i, plain, saving(plain)), Cut(i, whole, saving(whole))
    end
    slot.role == LOG_COEFFICIENT && return none, none
    return Cut(i, 0.0, rough_size(slot.term) + 1), is_constant(slot.term) ? none : Cut(i, sign(value), 2)
end

"""
Make the cuts that raise the logarithm of the loss by less than `price` for each node saved, the
cheapest first. With `plain_powers`, every power is settled whatever it costs. Returns how many.
"""
function cut!(
    shop::Workshop, values::Vector{Float64}, loss::Float64, price::Float64, plain_powers::Bool; most::Int=length(values)
)
    covariance = covariance!(shop.fitter)
    covariance === nothing && return 0
    slots, held = shop.program.slots, falses(length(values))
    for _ in 1:most
        best, least, rise = Cut(0, 0, 0), price, 0.0
        for (i, slot) in enumerate(slots)
            held[i] && continue
            for cut in cuts(shop.words, slot, i, values[i])
                cut.saving > 0 || continue
                cost = (values[i] - cut.value)^2 / abs(covariance[i, i])
                rate = log1p(cost / loss) / cut.saving
                slot.role == POWER && plain_powers && (rate = price * rate / (1 + rate))
                rate < least && ((best, least, rise) = (cut, rate, cost))
            end
        end
        spend!(shop, 60length(slots))
        best.parameter == 0 && break
        hold!(values, covariance, best.parameter, best.value)
        held[best.parameter], loss = true, loss + rise
    end
    any(held) && store!(shop.program, values)
    return count(held)
end

"The loss of the formula just fitted, made worse as at the gate if it has a pole."
function ranked_loss(shop::Workshop, loss::Float64)
    return !is_exact(sample_of(shop), loss) && crosses_pole(shop.fitter.tape) ? POLE_HANDICAP * loss : loss
end

"""
Fit a formula, then simplify it for as long as that is worth `price` a node. Each stage whose loss
is below `bar` goes to `offer(formula, loss)`, which may keep it.
"""
function fit_and_tidy!(offer::F, shop::Workshop, formula::Sum, bar::Float64, price::Float64) where {F}
    words = shop.words
    plain_powers = !has_real_powers(words) || chance(shop, 0.6)
    values, loss = fit!(shop, formula; iterations=8)
    loss < 4bar || return nothing
    for _ in 1:4
        # A fit that is still falling fast may be on its way to the law.
        before = Inf
        while loss < min(0.7before, 2bar) && !is_exact(sample_of(shop), loss)
            before = loss
            values, loss = fit!(shop, formula; iterations=12)
        end
        loss < 2bar || return nothing
        fitted, rank = clone(formula), ranked_loss(shop, loss)
        made = cut!(shop, values, loss, price, plain_powers)
        spend!(shop, 150length(shop.program.tree))
        offer(normalise!(words, settle!(fitted)), rank)
        made == 0 && return nothing
        normalise!(words, settle!(formula))
        values, loss = fit!(shop, formula; iterations=8)
    end
    isfinite(loss) && offer(normalise!(words, formula), ranked_loss(shop, loss))
    return nothing
end
