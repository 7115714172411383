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
            shop.words.positive_columns[j] && chance(shop, share) && push!(t.factors, dormant_column(j))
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
        step, ratio = rand(shop.rng, (-1, 1, -1, 1, -0.5, 0.5)), rand(shop.rng, (-1, 2, 0.5))
        f.power = nearest_plain_power(shop.words, chance(shop, 0.7) ? f.power + step : f.power * ratio, true)
    end
end

function change_column!(shop::Workshop, formula::Sum)
    place = random_factor_of(f -> f.origin == COLUMN, shop, formula)
    return place !== nothing && keeping_level!(() -> place[2].index = random_column(shop), shop, place[1])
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
