# Random building blocks, drawn about as often as such parts occur in laws.

random_column(space::Workspace) = weighted_index(space.rng, space.column_odds)

"One of `powers`, or the nearest that the operators can write."
function random_power(space::Workspace, powers, positive_base::Bool=true)
    power = nearest_plain_power(space.ops, Float64(rand(space.rng, powers)), positive_base)
    return power == 0 ? 1.0 : power
end

const MOST_COLUMNS_IN_A_PRODUCT = 5

"A product of columns; each one after the first joins with probability `more`."
function random_monomial(space::Workspace, more::Float64)
    t = term(1)
    while isempty(t.factors) || (length(t.factors) < MOST_COLUMNS_IN_A_PRODUCT && chance(space, more))
        j = random_column(space)
        push!(t.factors, column(j, random_power(space, MONOMIAL_POWERS, space.ops.positive_columns[j])))
    end
    return t
end

column_term(space::Workspace, coefficient::Real=1) = term(coefficient, column(random_column(space)))

random_pair(space::Workspace) =
    [column_term(space), column_term(space, chance(space, space.priors.pair_is_difference) ? -1 : 1)]

"Something to put inside a function or a bracket."
function random_argument(space::Workspace)::Sum
    argument = random_quantity(space)
    return chance(space, space.priors.pure_argument) ? balance!(space, argument, DIMENSIONLESS) : argument
end

function random_quantity(space::Workspace)::Sum
    (; priors, rng) = space
    kind = weighted_choice(rng, priors.argument_odds)
    kind == 1 && return [column_term(space)]
    kind == 2 && return [random_monomial(space, priors.more_columns[3])]
    return random_pair(space)
end

"""
Scale `argument` in place so that a function of it bends within the data: by a round number if one
will do, since laws often have them. If `centred`, it is moved to cross zero.
"""
function bring_to_scale!(
    space::Workspace, argument::Sum; centred::Bool=false, largest::Float64=space.priors.argument_size[2]
)
    (; priors, rng), values = space, values_of(space, argument)
    values === nothing && return argument
    low, high = extrema(view(values, 1:min(24, length(values))))
    middle, size = rand(rng, values), (abs(rand(rng, values)) + abs(rand(rng, values))) / 2
    high > low && size > 0 || return argument
    if centred
        return scale!(push!(argument, term(-middle)), log_uniform(space, priors.centred_width...) / (high - low))
    end
    smallest, round_scale = priors.argument_size[1], rand(rng, ROUND_SCALES)
    if smallest / 4 < round_scale * size < 3largest && chance(space, priors.round_scale)
        return scale!(argument, round_scale)
    end
    wanted = log_uniform(space, smallest, largest)
    # A column that varies little needs a steep function.
    return scale!(argument, wanted / (chance(space, priors.steep_scale) ? min(size, high - low) : size))
end

"A sum of two unlike things, most often a constant and a product. A kind that the operators lack gives way to the next."
function random_binomial(space::Workspace)::Sum
    (; ops, priors), kind = space, weighted_choice(space.rng, space.priors.binomial_odds)
    kind == 1 && return random_pair(space)
    kind == 2 && offers(ops, code"exp") && return saturation(space, random_argument(space))
    kind <= 3 && !isempty(ops.unary) && return [term(1), term(random_sign(space), random_function(space))]
    argument = if chance(space, priors.squared_binomial)
        [term(1, group([random_monomial(space, priors.more_columns[4])], 2))]
    else
        random_argument(space)
    end
    if chance(space, priors.negative_binomial)
        return push!(scale!(bring_to_scale!(space, argument; largest=1.0), -1.0), term(1))
    end
    return push!(bring_to_scale!(space, argument), term(1))
end

"`1 ± exp(k * argument)`: the heart of logistic curves, occupation numbers and relaxation."
function saturation(space::Workspace, argument::Sum)::Sum
    (; ops, priors), centred = space, chance(space, space.priors.centred_function)
    scale!(bring_to_scale!(space, argument; centred, largest=priors.argument_size[2] / 2), random_sign(space))
    offset = centred && chance(space, priors.centred_is_logistic) ? 1.0 : random_sign(space)
    return [term(1, applied(ops.positions[code"exp"], argument)), term(offset)]
end

function random_unary(space::Workspace)
    (; ops, priors) = space
    offers(ops, code"exp") && chance(space, priors.prefer_exp) && return ops.positions[code"exp"]
    return rand(space.rng, ops.unary)
end

"A decay, a growth or a bell."
function exponent_of(space::Workspace, argument::Sum)::Sum
    (; priors), is_bell = space, chance(space, space.priors.bell)
    bring_to_scale!(space, argument; centred=is_bell && chance(space, priors.centred_bell))
    is_bell && return [term(-0.3, group(argument, 2))]
    return chance(space, priors.decaying_exp) ? scale!(argument, -1.0) : argument
end

"A factor that applies the unary operator at `position` to a suitably scaled `argument`."
function function_of(space::Workspace, position::Int, argument::Sum)
    (; ops, priors), code = space, code_at(space.ops, position)
    code == code"exp" && return applied(position, exponent_of(space, argument))
    if code == code"log"
        is_shifted = chance(space, priors.shifted_logarithm)
        return applied(position, is_shifted ? push!(bring_to_scale!(space, argument), term(1)) : argument)
    end
    if properties_at(ops, position).within_one
        bring_to_scale!(space, argument; largest=0.5)
    else
        is_periodic = code in (code"sin", code"cos")
        bring_to_scale!(space, argument; centred=!is_periodic && chance(space, priors.centred_function))
    end
    return applied(position, argument)
end

function random_function(space::Workspace)::Factor
    (; ops, priors, rng) = space
    position = rand(rng, ops.functions)
    arity = ops.language.operators[position].arity
    arity == 1 && return function_of(space, random_unary(space), random_argument(space))
    draw() = chance(space, priors.column_argument) ? [column_term(space)] : random_argument(space)
    arguments = Sum[draw() for _ in 1:arity]
    values = chance(space, priors.constant_argument) ? values_of(space, arguments[1]) : nothing
    if values !== nothing
        arguments[end] = [term(rand(rng, values))]
    end
    return Factor(APPLIED, position, shuffle!(rng, arguments), 1.0, false)
end

"A function or a bracket, to the power 1."
function random_base(space::Workspace, function_share::Float64)
    wants_function = !isempty(space.ops.functions) && chance(space, function_share)
    return wants_function ? random_function(space) : group(random_binomial(space))
end

function random_factor(space::Workspace)
    f = random_base(space, space.priors.function_factor)
    f.power = random_power(space, f.origin == GROUP ? BRACKET_POWERS : FUNCTION_POWERS)
    return f
end

function random_term(space::Workspace)
    (; priors), kind = space, weighted_choice(space.rng, space.priors.term_odds)
    t = kind <= 2 ? random_monomial(space, priors.more_columns[kind]) : term(1)
    for _ in 1:(0, 1, 1, 2)[kind]
        push!(t.factors, random_factor(space))
    end
    (space.problem.rules.units === nothing || chance(space, priors.unbalanced_term)) && return t
    wanted = chance(space, priors.pure_term) ? DIMENSIONLESS : target_dimension(space)
    return term(1, group(balance!(space, [t], wanted)))
end
