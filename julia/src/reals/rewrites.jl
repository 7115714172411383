# Changes of form that keep a formula's value. Each returns false if it finds no place to apply.

function power_in(t::Term, key::UInt)
    place = findfirst(f -> base_key(f, true) == key, t.factors)
    return place === nothing ? 0.0 : t.factors[place].power
end

raised(f::Factor, power::Float64) = (result = clone(f); result.power = power; result)

"Put the chosen terms of a sum in one bracket, divided by `common`, which stands outside."
function bracket!(sum::Sum, chosen::Vector{Int}, common::Term)
    inner = sum[chosen]
    for t in inner
        t.coefficient /= common.coefficient
        append!(t.factors, [raised(f, -f.power) for f in common.factors])
    end
    push!(deleteat!(sum, chosen), Term(common.coefficient, [common.factors; group(inner)], false))
    return true
end

"`a x + b x` to `(a + b) x`, with every factor that those terms share."
function factor_out!(shop::Workshop, formula::Sum)
    sum = random_or_nothing(shop, filter!(sum -> length(sum) > 1, all_sums(formula)))
    sum === nothing && return false
    model = rand(shop.rng, sum)
    if is_constant(model) || chance(shop, 0.15)
        chosen = findall(t -> isapprox(abs(t.coefficient), abs(model.coefficient); rtol=0.02), sum)
        return length(chosen) > 1 && bracket!(sum, chosen, term(model.coefficient))
    end
    seed = rand(shop.rng, model.factors)
    # Fitted apart, two copies of one factor differ a little. The next fit judges their union.
    for t in (chance(shop, 0.3) ? sum : Term[]), f in t.factors
        f !== seed && base_key(f, false) == base_key(seed, false) && (f.arguments = clone(seed).arguments)
    end
    chosen = findall(t -> power_in(t, base_key(seed, true)) * seed.power > 0, sum)
    length(chosen) > 1 || return false
    common = term(1)
    for f in model.factors
        powers = [power_in(sum[i], base_key(f, true)) for i in chosen]
        all(power -> power * f.power > 0, powers) && push!(common.factors, raised(f, argmin(abs, powers)))
    end
    return bracket!(sum, chosen, common)
end

"The product that leaves a sum with no division and no common factor."
function lowest_powers(sum::Sum)
    bases = unique!(f -> base_key(f, true), [f for t in sum for f in t.factors])
    return Term(1, [raised(f, minimum(t -> power_in(t, base_key(f, true)), sum)) for f in bases], false)
end

"`a + b` to `a (1 + b / a)`, or the same with another divisor."
function divide_through!(shop::Workshop, formula::Sum)
    sum = random_or_nothing(shop, filter!(sum -> length(sum) > 1, all_sums(formula)))
    sum === nothing && return false
    chance(shop, 0.35) && return bracket!(sum, collect(eachindex(sum)), lowest_powers(sum))
    common = clone(rand(shop.rng, sum))
    common.coefficient = abs(common.coefficient)
    !is_constant(common) && chance(shop, 0.5) && (common = term(1, rand(shop.rng, common.factors)))
    return bracket!(sum, collect(eachindex(sum)), common)
end

"`a (b + c)` to `a b + a c`."
function expand!(shop::Workshop, formula::Sum)
    expands(f) = f.origin == GROUP && f.power in (1.0, 2.0)
    sum = random_or_nothing(shop, filter!(sum -> any(t -> any(expands, t.factors), sum), all_sums(formula)))
    sum === nothing && return false
    t = popat!(sum, rand(shop.rng, findall(t -> any(expands, t.factors), sum)))
    f = rand(shop.rng, filter(expands, t.factors))
    f.power -= 1
    for part in f.arguments[1]
        push!(sum, Term(t.coefficient * part.coefficient, [clone(t).factors; clone(part).factors], false))
    end
    return true
end

"Move a factor from beside a bracket to inside it."
function push_inside!(shop::Workshop, formula::Sum)
    is_group(f) = f.origin == GROUP
    t = random_or_nothing(shop, filter!(t -> any(is_group, t.factors), all_terms(formula)))
    t === nothing && return false
    bracket, moved = rand(shop.rng, filter(is_group, t.factors)), rand(shop.rng, t.factors)
    moved === bracket && return false
    power = chance(shop, 0.5) ? moved.power / bracket.power : sign(moved.power * bracket.power)
    isinteger(2power) || return false
    foreach(part -> push!(part.factors, raised(moved, power)), bracket.arguments[1])
    moved.power -= power * bracket.power
    return true
end

"`a log(x) + b log(y)` to `a log(x y^(b / a))`, or back."
function regroup_logarithms!(shop::Workshop, formula::Sum)
    is_log(t) = length(t.factors) == 1 && applies(shop.words, t.factors[1], code"log") && t.factors[1].power == 1
    sum = random_or_nothing(shop, filter!(sum -> any(is_log, sum), all_sums(formula)))
    sum === nothing && return false
    logs = shuffle!(shop.rng, filter(is_log, sum))
    kept = logs[1].factors[1]
    if length(logs) > 1 && chance(shop, 0.8)
        power = nearest_plain_power(shop.words, logs[2].coefficient / logs[1].coefficient, true)
        kept.arguments[1] = [term(1, group(kept.arguments[1]), group(logs[2].factors[1].arguments[1], power))]
        filter!(t -> t !== logs[2], sum)
        return true
    end
    length(kept.arguments[1]) == 1 && kept.arguments[1][1].coefficient > 0 || return false
    inner, weight = kept.arguments[1][1], logs[1].coefficient
    filter!(t -> t !== logs[1], sum)
    push!(sum, term(weight * log(inner.coefficient)))
    append!(sum, [term(weight * f.power, applied(kept.index, [term(1, raised(f, 1.0))])) for f in inner.factors])
    return true
end

"Swap sine for cosine, or take whole half-turns out of the phase."
function shift_phase!(shop::Workshop, formula::Sum)
    sine, cosine = shop.words.positions[code"sin"], shop.words.positions[code"cos"]
    function is_wave(f::Factor)
        f.origin == APPLIED && f.index in (sine, cosine) || return false
        return isinteger(f.power) && any(is_constant, f.arguments[1])
    end
    t = random_or_nothing(shop, filter!(t -> any(is_wave, t.factors), all_terms(formula)))
    t === nothing && return false
    f = rand(shop.rng, filter(is_wave, t.factors))
    phase = first(filter(is_constant, f.arguments[1]))
    quarters = sine != 0 && cosine != 0 ? round(phase.coefficient / (π / 2)) : 2round(phase.coefficient / π)
    abs(quarters) < 1e9 || return false
    phase.coefficient -= quarters * π / 2
    turn = mod(Int(quarters) + (f.index == cosine), 4)
    f.index = iseven(turn) ? sine : cosine
    turn >= 2 && (t.coefficient *= (-1.0)^f.power)
    return true
end

random_or_nothing(shop::Workshop, items::Vector) = isempty(items) ? nothing : rand(shop.rng, items)

"One to three rewrites at random."
function rewrite!(shop::Workshop, formula::Sum)
    changed, wanted = 0, rand(shop.rng, (1, 1, 1, 2, 2, 3))
    for _ in 1:8
        draw = rand(shop.rng)
        done = draw < 0.35 ? factor_out!(shop, formula) :
               draw < 0.5 ? divide_through!(shop, formula) :
               draw < 0.65 ? expand!(shop, formula) :
               draw < 0.8 ? push_inside!(shop, formula) :
               draw < 0.9 ? regroup_logarithms!(shop, formula) : shift_phase!(shop, formula)
        done && normalise!(shop.words, formula)
        (changed += done) == wanted && break
    end
    return changed > 0
end
