# Random building blocks, drawn about as often as such parts occur in laws.

const MONOMIAL_POWERS = (1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, 2, 2, 2, -2, 0.5, 3)

random_column(shop::Workshop) = weighted_index(shop.rng, shop.column_odds)

function random_power(shop::Workshop, powers, positive_base::Bool)
    power = nearest_plain_power(shop.words, Float64(rand(shop.rng, powers)), positive_base)
    return power == 0 ? 1.0 : power
end

"A product of columns; each one after the first joins with probability `more`."
function random_monomial(shop::Workshop, more::Float64=0.5)
    t = term(1)
    while isempty(t.factors) || (length(t.factors) < 5 && chance(shop, more))
        j = random_column(shop)
        push!(t.factors, column(j, random_power(shop, MONOMIAL_POWERS, shop.words.positive_columns[j])))
    end
    return t
end

column_term(shop::Workshop, coefficient::Real=1, power::Real=1) = term(coefficient, column(random_column(shop), power))
random_pair(shop::Workshop) = [column_term(shop), column_term(shop, chance(shop, 0.75) ? -1 : 1)]

"Something to put inside a function or a bracket."
function random_argument(shop::Workshop)::Sum
    argument = random_quantity(shop)
    return chance(shop, 0.75) ? balance!(shop, argument, DIMENSIONLESS) : argument
end

function random_quantity(shop::Workshop)::Sum
    !isempty(shop.parts) && chance(shop, 0.4) && return clone(rand(shop.rng, shop.parts))
    draw = rand(shop.rng)
    draw < 0.25 && return [column_term(shop)]
    draw < 0.8 && return [random_monomial(shop, 0.6)]
    draw < 0.9 && return random_pair(shop)
    t = random_monomial(shop, 0.2)
    push!(t.factors, group(random_pair(shop)))
    return chance(shop, 0.5) ? [t] : [term(1, group([t], 2))]
end

const ROUND_SCALES = (1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 2.0, 2π)

"""
Scale `argument` in place so that a function of it bends within the data: by a round number if one
will do, since laws often have them. If `centred`, it may also be moved to cross zero.
"""
function bring_to_scale!(shop::Workshop, argument::Sum; centred::Bool=false, largest::Float64=8.0)
    values = values_of(shop, argument)
    values === nothing && return argument
    low, high = extrema(view(values, 1:min(24, length(values))))
    middle, size = rand(shop.rng, values), (abs(rand(shop.rng, values)) + abs(rand(shop.rng, values))) / 2
    high > low && size > 0 || return argument
    centred && return scale!(push!(argument, term(-middle)), log_uniform(shop, 2, 16) / (high - low))
    round_scale = rand(shop.rng, ROUND_SCALES)
    0.05 < round_scale * size < 3largest && chance(shop, 0.6) && return scale!(argument, round_scale)
    # A column that varies little needs a steep function.
    return scale!(argument, log_uniform(shop, 0.2, largest) / (chance(shop, 0.3) ? min(size, high - low) : size))
end

"A sum of two unlike things, most often a constant and a product."
function random_binomial(shop::Workshop)::Sum
    draw = rand(shop.rng)
    draw < 0.15 && return random_pair(shop)
    draw < 0.25 && return [column_term(shop, 1, 2), column_term(shop, random_sign(shop), 2)]
    draw < 0.35 && offers(shop.words, code"exp") && return saturation(shop, random_argument(shop))
    if draw < 0.42 && !isempty(shop.words.unary)
        return [term(1), term(random_sign(shop), random_function(shop))]
    end
    argument = chance(shop, 0.25) ? [term(1, group([random_monomial(shop, 0.4)], 2))] : random_argument(shop)
    negative = chance(shop, 0.35)
    return push!(scale!(bring_to_scale!(shop, argument; largest=negative ? 1.0 : 8.0), negative ? -1.0 : 1.0), term(1))
end

"`1 ± exp(k * argument)`: the heart of logistic curves, occupation numbers and relaxation."
function saturation(shop::Workshop, argument::Sum)::Sum
    centred = chance(shop, 0.3)
    scale!(bring_to_scale!(shop, argument; centred, largest=4.0), random_sign(shop))
    offset = centred && chance(shop, 0.8) ? 1.0 : random_sign(shop)
    return [term(1, applied(shop.words.positions[code"exp"], argument)), term(offset)]
end

function random_unary(shop::Workshop)
    offers(shop.words, code"exp") && chance(shop, 0.25) && return shop.words.positions[code"exp"]
    return rand(shop.rng, shop.words.unary)
end

"A factor that applies the unary operator at `position` to a suitably scaled `argument`."
function function_of(shop::Workshop, position::Int, argument::Sum)
    code = code_at(shop.words, position)
    if code == code"log"
        chance(shop, 0.3) && push!(bring_to_scale!(shop, argument), term(1))
    elseif code == code"exp"
        bell = chance(shop, 0.2)
        bring_to_scale!(shop, argument; centred=bell && chance(shop, 0.7))
        bell && (argument = [term(0.3, group(argument, 2))])
        (bell || chance(shop, 0.65)) && scale!(argument, -1.0)
    else
        bounded = code in (code"asin", code"acos", code"atanh")
        centred = !bounded && !(code in (code"sin", code"cos")) && chance(shop, 0.3)
        bring_to_scale!(shop, argument; centred, largest=bounded ? 0.5 : 8.0)
    end
    return applied(position, argument)
end

function random_function(shop::Workshop)::Factor
    (; functions, language) = shop.words
    position = rand(shop.rng, functions)
    arity = language.operators[position].arity
    arity == 1 && return function_of(shop, random_unary(shop), random_argument(shop))
    arguments = Sum[chance(shop, 0.6) ? [column_term(shop)] : random_argument(shop) for _ in 1:arity]
    level = chance(shop, 0.4) ? values_of(shop, arguments[1]) : nothing
    level === nothing || (arguments[end] = [term(rand(shop.rng, level))])
    return Factor(APPLIED, position, shuffle!(shop.rng, arguments), 1.0, false)
end

"A function or a bracket, to the power 1."
function random_base(shop::Workshop, function_share::Float64)
    wants_function = !isempty(shop.words.functions) && chance(shop, function_share)
    return wants_function ? random_function(shop) : group(random_binomial(shop))
end

function random_factor(shop::Workshop)
    f = random_base(shop, 0.6)
    powers = f.origin == GROUP ? (-1, -1, -1, -1, -1, 2, 2, -2, 0.5, -0.5) : (1, 1, 1, 1, 1, 1, 1, 2, 2, -1)
    f.power = random_power(shop, powers, true)
    return f
end

function random_term(shop::Workshop)
    draw = rand(shop.rng)
    t = draw < 0.65 ? random_monomial(shop, draw < 0.35 ? 0.7 : 0.35) : term(1)
    draw >= 0.35 && push!(t.factors, random_factor(shop))
    draw >= 0.95 && push!(t.factors, random_factor(shop))
    shop.problem.rules.units === nothing && return t
    chance(shop, 0.3) && return t
    return term(1, group(balance!(shop, [t], chance(shop, 0.5) ? DIMENSIONLESS : target_dimension(shop))))
end
