# Edits that change which function of a quantity a formula holds.

"What a function or bracket is a function of: its argument with no constant."
function varying_part(shop::Workshop, f::Factor)::Sum
    f.origin == COLUMN && return [term(1, column(f.index))]
    argument = filter!(!is_constant, clone(rand(shop.rng, f.arguments)))
    isempty(argument) && return [column_term(shop)]
    return scale!(argument, 1 / argument[1].coefficient)
end

"Another curve in the same quantity."
function random_curve(shop::Workshop, argument::Sum)::Factor
    if offers(shop.words, code"exp") && chance(shop, 0.15)
        return group(saturation(shop, argument), random_power(shop, (1, -1, -1), true))
    elseif isempty(shop.words.unary) || chance(shop, 0.3)
        scale!(bring_to_scale!(shop, argument), chance(shop, 0.7) ? 1.0 : -0.2)
        return group(push!(argument, term(1)), random_power(shop, (-1, -1, -1, 1, -2, 0.5, -0.5, 2), true))
    end
    f = function_of(shop, random_unary(shop), argument)
    chance(shop, 0.85) && return raised(f, random_power(shop, (1, 1, 1, 1, 2, -1), true))
    return group([term(1, f), term(random_sign(shop))], random_power(shop, (1, -1, -1), true))
end

"Replace a factor by the best of some other curves in the same quantity, or in all of the term."
function change_curve!(shop::Workshop, formula::Sum)
    place = random_factor_of(f -> f.origin != COLUMN || chance(shop, 0.4), shop, formula)
    place === nothing && return false
    t, f = place
    absorbed = chance(shop, 0.25) ? filter(g -> g === f || chance(shop, 0.7), t.factors) : [f]
    argument = length(absorbed) > 1 || chance(shop, 0.15) ? [Term(1, clone.(absorbed), false)] : varying_part(shop, f)
    page = Page(shop, passing_table(shop, 6), 8, false) do _
        curve = random_curve(shop, chance(shop, 0.1) ? [term(1, group(clone(argument), -1))] : clone(argument))
        term(1, curve, group(clone(argument), rand(shop.rng, (0, 0, 0, 0, 1, 1, -1))))
    end
    return regraft!(shop, formula, t, filter(g -> !any(other -> other === g, absorbed), t.factors), [page])
end

columns_in(t::Term) = used_columns([t])

"A curve in `argument` whose scale and offset are both left to the fit."
function loose_curve(shop::Workshop, argument::Sum)::Factor
    f = random_curve(shop, argument)
    f.origin == APPLIED || return f
    inner = f.arguments[1]
    lacks_offset = !any(is_constant, inner) && !applies(shop.words, f, code"exp")
    lacks_offset && chance(shop, 0.7) && add_small_constant!(shop, inner)
    applies(shop.words, f, code"log") || foreach(t -> t.free = true, inner)
    return f
end

"""
Replace all the terms of a sum, or all the factors of a term, that depend only on some quantity by
one or two fresh curves in it. Many small corrections often stand in for one function.
"""
function redraw_block!(shop::Workshop, formula::Sum)
    sum = chance(shop, 0.6) ? formula : rand(shop.rng, all_sums(formula))
    t = rand(shop.rng, sum)
    place = random_factor_of(_ -> true, shop, [t])
    place === nothing && return false
    argument = varying_part(shop, place[2])
    columns = used_columns(argument)
    is_within(part::Term) = issubset(columns_in(part), columns) && chance(shop, 0.9)
    function curve()
        chance(shop, 0.85) && return loose_curve(shop, clone(argument))
        return group(clone(argument), random_power(shop, MONOMIAL_POWERS, true))
    end
    if chance(shop, 0.6) && length(sum) > 1
        before = values_of(shop, sum)
        before === nothing && return false
        level = rand(shop.rng, before)
        filter!(!is_within, sum)
        for _ in 1:rand(shop.rng, (1, 1, 2))
            new = term(1, curve())
            values = values_of(shop, [new])
            values === nothing && return false
            push!(sum, Term(0.3level / largest_size(values), new.factors, true))
        end
        chance(shop, 0.6) && push!(sum, term(0.5level))
        return true
    end
    return keeping_level!(shop, t) do
        keeps_columns = chance(shop, 0.4)
        filter!(f -> (keeps_columns && f.origin == COLUMN) || !is_within(term(1, f)), t.factors)
        foreach(_ -> push!(t.factors, curve()), 1:rand(shop.rng, (1, 1, 2)))
    end
end

"Apply another operator to the same arguments, or none."
function change_function!(shop::Workshop, formula::Sum)
    operators = shop.words.language.operators
    place = random_factor_of(f -> f.origin != COLUMN, shop, formula)
    place === nothing && return false
    t, f = place
    position = random_or_nothing(shop, filter(p -> operators[p].arity == length(f.arguments), shop.words.functions))
    return keeping_level!(shop, t) do
        if position === nothing || chance(shop, 0.3)
            f.origin, f.index, f.arguments = GROUP, 0, [rand(shop.rng, f.arguments)]
        else
            f.origin, f.index = APPLIED, position
        end
    end
end

"Put a whole sum under a function, starting from where that function is nearly a straight line."
function bend_sum!(shop::Workshop, formula::Sum)
    sum = chance(shop, 0.5) ? formula : rand(shop.rng, all_sums(formula))
    chosen = chance(shop, 0.6) ? collect(eachindex(sum)) : findall(_ -> chance(shop, 0.6), sum)
    isempty(chosen) && return false
    inner = sum[chosen]
    before = copied_values_of(shop, inner)
    before === nothing && return false
    low, high = extrema(before)
    high > low || return false
    width = log_uniform(shop, 0.5, 2) / (high - low)
    argument = scale!(push!(clone(inner), term(-(low + high) / 2)), width * random_sign(shop))
    f = if isempty(shop.words.unary) || chance(shop, 0.35)
        group(argument, random_power(shop, (-1, -1, 2, 2, 0.5), true))
    else
        applied(random_unary(shop), argument)
    end
    (f.origin == GROUP || code_at(shop.words, f.index) in (code"log", code"cos")) && push!(argument, term(1.2))
    after = values_of(shop, [term(1, f)])
    after === nothing && return false
    level, centre = Base.sum(before) / length(before), Base.sum(after) / length(after)
    slope = Base.sum((after .- centre) .* before) / Base.sum(abs2, after .- centre)
    push!(deleteat!(sum, chosen), term(slope, f), term(level - slope * centre))
    return isfinite(slope)
end

"Make a sum one argument of an operator such as `max`, beside levels and lines that cut across it."
function cut_across!(shop::Workshop, formula::Sum)
    position = random_or_nothing(shop, setdiff(shop.words.functions, shop.words.unary))
    position === nothing && return false
    sum = chance(shop, 0.6) ? formula : rand(shop.rng, all_sums(formula))
    values = copied_values_of(shop, sum)
    values === nothing && return false
    function line()
        row, j = rand(shop.rng, eachindex(values)), random_column(shop)
        x = sample_of(shop).data.columns[j]
        slope = randn(shop.rng) * (maximum(values) - minimum(values)) / (maximum(x) - minimum(x))
        (chance(shop, 0.3) || !isfinite(slope)) && return [term(values[row])]
        return [term(slope, column(j)), term(values[row] - slope * x[row])]
    end
    arguments = Sum[line() for _ in 1:(shop.words.language.operators[position].arity)]
    chance(shop, 0.7) && (arguments[rand(shop.rng, eachindex(arguments))] = copy(sum))
    push!(empty!(sum), term(1, Factor(APPLIED, position, arguments, 1.0, false)))
    return true
end
