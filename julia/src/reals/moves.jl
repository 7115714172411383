# Edits made at random and judged by the fit. Each returns false if it finds no place to apply.

function delete_part!(bench::Bench, formula::Sum)
    shop = bench.shop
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
    before = values_of(shop, [t])
    before === nothing && return false
    before = collect(before)
    change()
    after = values_of(shop, [t])
    after === nothing && return false
    t.coefficient *= flipsign(sum(abs, before) / sum(abs, after), sum(i -> before[i] * after[i], eachindex(before)))
    t.free = true
    return isfinite(t.coefficient)
end

"Free the powers in a few terms, and let every likely column into them."
function free_powers!(bench::Bench, formula::Sum)
    shop = bench.shop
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

function change_power!(bench::Bench, formula::Sum)
    shop = bench.shop
    place = random_factor_of(_ -> true, shop, formula)
    place === nothing && return false
    t, f = place
    chance(shop, 0.4) && return f.free = t.free = true
    return keeping_level!(shop, t) do
        f.power = nearest_plain_power(shop.words, chance(shop, 0.7) ? f.power + rand(shop.rng, (-1, 1, -1, 1, -0.5, 0.5)) : f.power * rand(shop.rng, (-1, 2, 0.5)), true)
    end
end

function change_column!(bench::Bench, formula::Sum)
    shop = bench.shop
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
    if isempty(shop.words.unary) || chance(shop, 0.3)
        scale!(bring_to_scale!(shop, argument), chance(shop, 0.7) ? 1.0 : -0.2)
        return group(push!(argument, term(1)), random_power(shop, (-1, -1, -1, 1, -2, 0.5, -0.5, 2), true))
    end
    f = function_of(shop, random_unary(shop), argument)
    chance(shop, applies(shop.words, f, code"exp") ? 0.5 : 0.85) && return raised(f, random_power(shop, (1, 1, 1, 1, 2, -1), true))
    return group([term(1, f), term(random_sign(shop))], random_power(shop, (1, -1, -1), true))
end

"Replace a factor by the best of some other curves in the same quantity, or in all of the term."
function change_curve!(bench::Bench, formula::Sum)
    shop = bench.shop
    place = random_factor_of(f -> f.origin != COLUMN || chance(shop, 0.4), shop, formula)
    place === nothing && return false
    t, f = place
    absorbed = chance(shop, 0.25) ? filter(g -> g === f || chance(shop, 0.7), t.factors) : [f]
    argument = length(absorbed) > 1 || chance(shop, 0.15) ? [Term(1, clone.(absorbed), false)] : varying_part(shop, f)
    page = Page(shop, 6, 8, false) do _
        term(1, random_curve(shop, chance(shop, 0.1) ? [term(1, group(clone(argument), -1))] : clone(argument)))
    end
    return regraft!(bench, formula, t, filter(g -> !any(other -> other === g, absorbed), t.factors), [page])
end

"Apply another operator to the same arguments, or none."
function change_function!(bench::Bench, formula::Sum)
    shop, operators = bench.shop, bench.shop.words.language.operators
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
function bend_sum!(bench::Bench, formula::Sum)
    shop = bench.shop
    sum = chance(shop, 0.5) ? formula : rand(shop.rng, all_sums(formula))
    chosen = chance(shop, 0.6) ? collect(eachindex(sum)) : findall(_ -> chance(shop, 0.6), sum)
    isempty(chosen) && return false
    inner = sum[chosen]
    before = values_of(shop, inner)
    before === nothing && return false
    before = collect(before)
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

function add_constant!(bench::Bench, formula::Sum)
    sum = random_or_nothing(bench.shop, filter!(sum -> !any(is_constant, sum), all_sums(formula)))
    sum === nothing && return false
    values = values_of(bench.shop, sum)
    return values !== nothing && (push!(sum, term(1e-3 * rand(bench.shop.rng, values))); true)
end

"Move the numbers inside functions and brackets, to leave a local minimum."
function shake!(bench::Bench, formula::Sum)
    shop = bench.shop
    place = random_factor_of(f -> f.origin != COLUMN, shop, formula)
    place === nothing && return false
    return keeping_level!(shop, place[1]) do
        for t in all_terms(rand(shop.rng, place[2].arguments))
            chance(shop, 0.6) && (t.coefficient *= exp(randn(shop.rng)) * (chance(shop, 0.2) ? -1 : 1))
        end
    end
end

"Bring in a term or a factor of another formula."
function cross!(bench::Bench, formula::Sum, donor::Sum)
    shop = bench.shop
    part = clone(rand(shop.rng, chance(shop, 0.5) ? donor : all_terms(donor)))
    is_constant(part) && return false
    if chance(shop, 0.5)
        sum = chance(shop, 0.6) ? formula : rand(shop.rng, all_sums(formula))
        length(sum) > 1 && chance(shop, 0.3) && deleteat!(sum, rand(shop.rng, eachindex(sum)))
        return graft!(bench, formula, new_probe!(sum, part.factors), [library_page(shop, BASIC_PAGE, false)])
    end
    t = random_site!(shop, formula)
    return keeping_level!(shop, t) do
        !is_constant(t) && chance(shop, 0.5) && deleteat!(t.factors, rand(shop.rng, eachindex(t.factors)))
        push!(t.factors, rand(shop.rng, part.factors))
    end
end

rewrite!(bench::Bench, formula::Sum) = rewrite!(bench.shop, formula)

"Each move, and how often it is made."
const MOVES = (
    (add_term!, 14.0),
    (replace_factors!, 14.0),
    (open_bracket!, 12.0),
    (add_power!, 6.0),
    (add_wave!, 3.0),
    (delete_part!, 8.0),
    (free_powers!, 7.0),
    (change_power!, 5.0),
    (change_column!, 2.0),
    (change_curve!, 7.0),
    (change_function!, 3.0),
    (bend_sum!, 3.0),
    (add_constant!, 3.0),
    (shake!, 2.0),
    (rewrite!, 6.0),
)
const MOVE_FUNCTIONS = Function[first.(MOVES)...]
const MOVE_ODDS = cumsum([last.(MOVES)...])
