# Edits made at random and judged by the fit. Each returns false if it finds no place to apply.

function delete_part!(shop::Workshop, formula::Sum)
    sum = rand(shop.rng, all_sums(formula))
    t = rand(shop.rng, sum)
    length(sum) > 1 && (is_constant(t) || chance(shop, 0.5)) && return (filter!(other -> other !== t, sum); true)
    is_constant(t) && return false
    return keeping_level!(shop, t) do
        deleteat!(t.factors, rand(shop.rng, eachindex(t.factors)))
    end
end

"Change a term by `change()`, then set its coefficient so that it stays as near as it can."
function keeping_level!(change::F, shop::Workshop, t::Term) where {F}
    before = copied_values_of(shop, [t])
    before === nothing && return false
    change()
    after = values_of(shop, [t])
    after === nothing && return false
    t.coefficient *= flipsign(sum(abs, before) / sum(abs, after), dot(before, after))
    t.free = true
    return isfinite(t.coefficient)
end

"Free the powers in a few terms, and let every likely column into them."
function free_powers!(shop::Workshop, formula::Sum)
    terms = all_terms(formula)
    columns = union(used_columns(formula), [random_column(shop) for _ in 1:8])
    share = chance(shop, 0.4) ? 1.0 : 0.4
    for t in (chance(shop, 0.3) ? first(shuffle!(shop.rng, terms), 4) : rand(shop.rng, terms, rand(shop.rng, 1:2)))
        foreach(f -> f.free = has_positive_base(shop.words, f) && !applies(shop.words, f, code"exp"), t.factors)
        for j in columns
            shop.words.positive_columns[j] && chance(shop, share) && push!(t.factors, Factor(COLUMN, j, NO_ARGUMENTS, 0.0, true))
        end
        t.free = true
    end
    return true
end

function random_factor_of(keep::F, shop::Workshop, formula::Sum) where {F}
    places = [(t, f) for t in all_terms(formula) for f in t.factors if keep(f)]
    return random_or_nothing(shop, places)
end

function change_power!(shop::Workshop, formula::Sum)
    place = random_factor_of(_ -> true, shop, formula)
    place === nothing && return false
    t, f = place
    chance(shop, 0.4) && return f.free = t.free = true
    return keeping_level!(shop, t) do
        f.power = nearest_plain_power(shop.words, chance(shop, 0.7) ? f.power + rand(shop.rng, (-1, 1, -1, 1, -0.5, 0.5)) : f.power * rand(shop.rng, (-1, 2, 0.5)), true)
    end
end

function change_column!(shop::Workshop, formula::Sum)
    place = random_factor_of(f -> f.origin == COLUMN, shop, formula)
    return place !== nothing && keeping_level!(() -> place[2].index = random_column(shop), shop, place[1])
end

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
    page = Page(shop, 6, 8, false) do _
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
    any(is_constant, inner) || applies(shop.words, f, code"exp") || chance(shop, 0.3) || add_small_constant!(shop, inner)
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
    curve() = chance(shop, 0.15) ? group(clone(argument), random_power(shop, MONOMIAL_POWERS, true)) : loose_curve(shop, clone(argument))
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
    f = isempty(shop.words.unary) || chance(shop, 0.35) ? group(argument, random_power(shop, (-1, -1, 2, 2, 0.5), true)) : applied(random_unary(shop), argument)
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
        chance(shop, 0.3) || !isfinite(slope) ? [term(values[row])] : [term(slope, column(j)), term(values[row] - slope * x[row])]
    end
    arguments = Sum[line() for _ in 1:(shop.words.language.operators[position].arity)]
    chance(shop, 0.7) && (arguments[rand(shop.rng, eachindex(arguments))] = copy(sum))
    push!(empty!(sum), term(1, Factor(APPLIED, position, arguments, 1.0, false)))
    return true
end

function add_constant!(shop::Workshop, formula::Sum)
    sum = random_or_nothing(shop, filter!(sum -> !any(is_constant, sum), all_sums(formula)))
    return sum !== nothing && add_small_constant!(shop, sum)
end

function add_small_constant!(shop::Workshop, sum::Sum)
    values = values_of(shop, sum)
    return values !== nothing && (push!(sum, term(0.1 * abs(rand(shop.rng, values)))); true)
end

"Move the numbers inside functions and brackets, to leave a local minimum."
function shake!(shop::Workshop, formula::Sum)
    place = random_factor_of(f -> f.origin != COLUMN, shop, formula)
    place === nothing && return false
    return keeping_level!(shop, place[1]) do
        for t in all_terms(rand(shop.rng, place[2].arguments))
            chance(shop, 0.6) && (t.coefficient *= exp(randn(shop.rng)) * (chance(shop, 0.2) ? -1 : 1))
        end
    end
end

"Bring in a term or a factor of another formula."
function cross!(shop::Workshop, formula::Sum, donor::Sum)
    part = clone(rand(shop.rng, chance(shop, 0.5) ? donor : all_terms(donor)))
    is_constant(part) && return false
    if chance(shop, 0.5)
        sum = chance(shop, 0.6) ? formula : rand(shop.rng, all_sums(formula))
        length(sum) > 1 && chance(shop, 0.3) && deleteat!(sum, rand(shop.rng, eachindex(sum)))
        return graft!(shop, formula, new_probe!(sum, part.factors), [library_page(shop, BASIC_PAGE, false)])
    end
    t = random_site!(shop, formula)
    return keeping_level!(shop, t) do
        !is_constant(t) && chance(shop, 0.5) && deleteat!(t.factors, rand(shop.rng, eachindex(t.factors)))
        push!(t.factors, rand(shop.rng, part.factors))
    end
end

"Each move, and how often it is made."
const MOVES = (
    (add_term!, 12.0),
    (replace_factors!, 14.0),
    (open_bracket!, 12.0),
    (add_power!, 6.0),
    (add_wave!, 3.0),
    (delete_part!, 8.0),
    (free_powers!, 7.0),
    (change_power!, 5.0),
    (change_column!, 2.0),
    (change_curve!, 7.0),
    (change_function!, 5.0),
    (bend_sum!, 3.0),
    (add_constant!, 3.0),
    (shake!, 2.0),
    (rewrite!, 6.0),
    (redraw_block!, 10.0),
    (cut_across!, 8.0),
)
const MOVE_FUNCTIONS = Function[first.(MOVES)...]
const MOVE_ODDS = cumsum([last.(MOVES)...])

random_move!(shop::Workshop, formula::Sum) = MOVE_FUNCTIONS[weighted_index(shop.rng, MOVE_ODDS)](shop, formula)::Bool
