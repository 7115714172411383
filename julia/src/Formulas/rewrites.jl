# Changes of form that keep a formula's value. Each returns false if it does not apply where it is aimed.

function power_in(t::Term, key::UInt)
    place = findfirst(f -> base_key(f, true) == key, t.factors)
    return place === nothing ? 0.0 : t.factors[place].power
end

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

"`a + b` to `c (a / c + b / c)`."
divide_through!(sum::Sum, common::Term) = bracket!(sum, collect(eachindex(sum)), common)

"`c x + c y` to `c (x + y)`, for the terms whose coefficients are within `rtol` of `c` in size."
function factor_out_number!(sum::Sum, c::Float64, rtol::Float64)
    chosen = findall(t -> isapprox(abs(t.coefficient), abs(c); rtol), sum)
    return length(chosen) > 1 && bracket!(sum, chosen, term(c))
end

"`a x + b x` to `(a + b) x`, for the terms that hold `seed`, with every other factor of `model` that they share."
function factor_out!(sum::Sum, model::Term, seed::Factor)
    chosen = findall(t -> power_in(t, base_key(seed, true)) * seed.power > 0, sum)
    length(chosen) > 1 || return false
    common = term(1)
    for f in model.factors
        powers = [power_in(sum[i], base_key(f, true)) for i in chosen]
        if all(power -> power * f.power > 0, powers)
            push!(common.factors, raised(f, argmin(abs, powers)))
        end
    end
    return bracket!(sum, chosen, common)
end

"The product that leaves a sum with no division and no common factor."
function lowest_powers(sum::Sum)
    bases = unique!(f -> base_key(f, true), [f for t in sum for f in t.factors])
    return Term(1, [raised(f, minimum(t -> power_in(t, base_key(f, true)), sum)) for f in bases], false)
end

is_expandable(f::Factor) = f.origin == GROUP && f.power in (1.0, 2.0)

"`a (b + c)` to `a b + a c`, for the bracket `f` of the sum's term at `index`."
function expand!(sum::Sum, index::Int, f::Factor)
    t = popat!(sum, index)
    f.power -= 1
    for part in f.arguments[1]
        push!(sum, Term(t.coefficient * part.coefficient, [clone(t).factors; clone(part).factors], false))
    end
    return true
end

"Multiply each term in `bracket` by `moved` to a `power`, and take as much from `moved`, which stands beside it."
function push_inside!(bracket::Factor, moved::Factor, power::Float64)
    isinteger(2power) || return false
    foreach(part -> push!(part.factors, raised(moved, power)), bracket.arguments[1])
    moved.power -= power * bracket.power
    return true
end

function is_logarithm(ops::OperatorSet, t::Term)
    return length(t.factors) == 1 && applies(ops, t.factors[1], code"log") && t.factors[1].power == 1
end

"`a log(x) + b log(y)` to `a log(x y^(b / a))`, with that power rounded to a plain one."
function merge_logarithms!(ops::OperatorSet, sum::Sum, kept::Term, other::Term)
    power, arguments = nearest_plain_power(ops, other.coefficient / kept.coefficient, true), kept.factors[1].arguments
    arguments[1] = [term(1, group(arguments[1]), group(other.factors[1].arguments[1], power))]
    filter!(t -> t !== other, sum)
    return true
end

"`a log(c x y^p)` to `a log(c) + a log(x) + a p log(y)`."
function split_logarithm!(sum::Sum, t::Term)
    (; index, arguments), weight = t.factors[1], t.coefficient
    length(arguments[1]) == 1 && arguments[1][1].coefficient > 0 || return false
    inner = arguments[1][1]
    filter!(other -> other !== t, sum)
    push!(sum, term(weight * log(inner.coefficient)))
    append!(sum, [term(weight * f.power, applied(index, [term(1, raised(f, 1.0))])) for f in inner.factors])
    return true
end

is_wave(ops::OperatorSet, f::Factor) = applies(ops, f, code"sin") || applies(ops, f, code"cos")
has_phase(ops::OperatorSet, f::Factor) = is_wave(ops, f) && isinteger(f.power) && any(is_constant, f.arguments[1])

"Take whole quarter-turns out of the phase of the wave `f` in `t`, by swapping sine and cosine."
function shift_phase!(ops::OperatorSet, t::Term, f::Factor)
    sine, cosine = ops.positions[code"sin"], ops.positions[code"cos"]
    phase = first(filter(is_constant, f.arguments[1]))
    quarters = sine != 0 && cosine != 0 ? round(phase.coefficient / (π / 2)) : 2round(phase.coefficient / π)
    abs(quarters) < 1e9 || return false
    phase.coefficient -= quarters * π / 2
    turn = mod(Int(quarters) + (f.index == cosine), 4)
    f.index = iseven(turn) ? sine : cosine
    if turn >= 2
        t.coefficient *= (-1.0)^f.power
    end
    return true
end

"Put the formula, and each bracket to a whole power within it, over one denominator."
function clear_fractions!(ops::OperatorSet, formula::Sum)
    for t in formula, f in t.factors
        f.origin == GROUP && isinteger(f.power) && clear_fractions!(ops, f.arguments[1])
    end
    length(normalize!(ops, formula)) > 1 && divide_through!(formula, lowest_powers(formula))
    return normalize!(ops, formula)
end
