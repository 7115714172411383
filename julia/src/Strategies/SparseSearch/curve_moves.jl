# Edits that change which function of a quantity a formula holds.

"What a function or bracket is a function of: its argument with no constant."
function varying_part(space::Workspace, f::Factor)::Sum
    f.origin == COLUMN && return [term(1, column(f.index))]
    argument = filter!(!is_constant, clone(rand(space.rng, f.arguments)))
    isempty(argument) && return [column_term(space)]
    return scale!(argument, 1 / argument[1].coefficient)
end

"What a factor is a function of, or what one of the functions within it is."
function inner_quantity(space::Workspace, f::Factor)
    nested = filter(inner -> inner.origin == APPLIED, all_factors([term(1, f)]))
    goes_within = !isempty(nested) && chance(space, space.priors.curve_of_inner)
    return varying_part(space, goes_within ? rand(space.rng, nested) : f)
end

"Another curve in the same quantity."
function random_curve(space::Workspace, argument::Sum)::Factor
    (; ops, priors) = space
    if offers(ops, code"exp") && chance(space, priors.saturating_curve)
        return group(saturation(space, argument), random_power(space, SATURATION_POWERS))
    elseif isempty(ops.unary) || chance(space, priors.bracket_curve)
        scale!(bring_to_scale!(space, argument), chance(space, priors.rising_bracket) ? 1.0 : -0.2)
        return group(push!(argument, term(1)), random_power(space, CURVE_BRACKET_POWERS))
    end
    f = function_of(space, random_unary(space), argument)
    chance(space, priors.bare_function) && return raised(f, random_power(space, CURVE_FUNCTION_POWERS))
    return group([term(1, f), term(random_sign(space))], random_power(space, SATURATION_POWERS))
end

"`sin(k u) / u` or its square: a bell with side lobes, as any aperture or finite pulse gives."
function cardinal_sine(space::Workspace, argument::Sum)
    wave, power = function_of(space, space.ops.positions[code"sin"], clone(argument)), rand(space.rng, (1.0, 2.0, 2.0))
    return term(1, raised(wave, power), group(clone(argument), -power))
end

"Replace a factor by the best of some other curves in the same quantity, or in all of the term."
function change_curve!(space::Workspace, formula::Sum)
    (; priors) = space
    place = random_factor_of(f -> f.origin != COLUMN || chance(space, priors.curve_of_column), space, formula)
    place === nothing && return false
    t, f = place
    is_absorbed(g::Factor) = g === f || chance(space, priors.absorbed_factor)
    absorbed = chance(space, priors.curve_absorbs) ? filter(is_absorbed, t.factors) : [f]
    is_whole = length(absorbed) > 1 || chance(space, priors.curve_of_curve)
    argument = is_whole ? [Term(1, clone.(absorbed), false)] : inner_quantity(space, f)
    # An even curve, such as a bell, shows its quantity only as a square.
    if length(argument) == 1 && all(g -> iseven(g.power), argument[1].factors) && chance(space, priors.curve_of_root)
        foreach(g -> g.power /= 2, argument[1].factors)
    end
    block = FeatureBlock(space, temporary_table(space, 6), 8, false) do _
        quantity = chance(space, priors.curve_of_inverse) ? [term(1, group(clone(argument), -1))] : clone(argument)
        offers(space.ops, code"sin") && chance(space, priors.cardinal_sine) && return cardinal_sine(space, argument)
        curve = random_curve(space, quantity)
        term(1, curve, group(clone(argument), rand(space.rng, (0.0, 0.0, 0.0, 0.0, 1.0, 1.0, -1.0, -curve.power))))
    end
    return replace_term!(space, formula, t, filter(g -> !any(other -> other === g, absorbed), t.factors), [block])
end

"A curve in `argument` whose scale and offset are both left to the fit, or else a power of it."
function loose_curve(space::Workspace, argument::Sum)::Factor
    (; ops, priors) = space
    chance(space, priors.redraw_as_curve) || return group(clone(argument), random_power(space, MONOMIAL_POWERS))
    f = random_curve(space, clone(argument))
    f.origin == APPLIED || return f
    inner = f.arguments[1]
    if !any(is_constant, inner) && !applies(ops, f, code"exp") && chance(space, priors.curve_offset)
        add_small_constant!(space, inner)
    end
    applies(ops, f, code"log") || foreach(t -> t.free = true, inner)
    return f
end

"Such a curve, or a function of one."
function fresh_curve(space::Workspace, argument::Sum)
    f = loose_curve(space, argument)
    isempty(space.ops.unary) && return f
    return chance(space, space.priors.redraw_nested) ? loose_function(space, [term(1, f)]) : f
end

"A function that bends within the values of `argument`, with its scale and any offset left to the fit."
function loose_function(space::Workspace, argument::Sum)
    (; ops), position = space, rand(space.rng, space.ops.unary)
    f = function_of(space, position, argument)
    inner = f.arguments[1]
    is_wave(ops, f) && !any(is_constant, inner) && push!(inner, term(π * rand(space.rng)))
    applies(ops, f, code"log") || foreach(t -> t.free = true, inner)
    return f
end

"Replace a term by the best of some functions of it, as a law that bends is first taken for its tangent."
function bend_term!(space::Workspace, formula::Sum)
    t = random_site!(space, formula)
    (isempty(space.ops.unary) || is_constant(t)) && return false
    block = FeatureBlock(space, temporary_table(space, 6), 8, false) do _
        term(1, loose_function(space, [Term(1, clone(t).factors, false)]))
    end
    return replace_term!(space, formula, t, Factor[], [block])
end

const CURVE_COUNTS = (1, 1, 2)

"""
Replace all the terms of a sum, or all the factors of a term, that depend only on some quantity by
one or two fresh curves in it. Many small corrections often stand in for one function.
"""
function redraw_block!(space::Workspace, formula::Sum)
    (; priors, rng), sum = space, random_sum(space, formula, space.priors.curve_at_top)
    t = rand(rng, sum)
    place = random_factor_of(_ -> true, space, [t])
    place === nothing && return false
    argument = varying_part(space, place[2])
    columns = used_columns(argument)
    is_redrawn(part::Term) = issubset(used_columns([part]), columns) && chance(space, priors.redraw_part)
    chance(space, priors.redraw_terms) && length(sum) > 1 && return redraw_terms!(is_redrawn, space, sum, argument)
    return keeping_size!(space, t) do
        keeps_columns = chance(space, priors.redraw_keeps_columns)
        filter!(f -> (keeps_columns && f.origin == COLUMN) || !is_redrawn(term(1, f)), t.factors)
        foreach(_ -> push!(t.factors, fresh_curve(space, argument)), 1:rand(rng, CURVE_COUNTS))
    end
end

function redraw_terms!(is_redrawn::F, space::Workspace, sum::Sum, argument::Sum) where {F}
    before = values_of(space, sum)
    before === nothing && return false
    level = rand(space.rng, before)
    filter!(!is_redrawn, sum)
    for _ in 1:rand(space.rng, CURVE_COUNTS)
        new = term(1, fresh_curve(space, argument))
        values = values_of(space, [new])
        values === nothing && return false
        push!(sum, Term(0.3level / largest_size(values), new.factors, true))
    end
    chance(space, space.priors.redraw_constant) && push!(sum, term(0.5level))
    return true
end

"Apply another operator to the same arguments, or none."
function change_function!(space::Workspace, formula::Sum)
    (; ops), place = space, random_factor_of(f -> f.origin != COLUMN, space, formula)
    place === nothing && return false
    t, f = place
    fitting = filter(position -> ops.language.operators[position].arity == length(f.arguments), ops.functions)
    position = random_or_nothing(space, fitting)
    return keeping_size!(space, t) do
        if position === nothing || chance(space, space.priors.drop_function)
            f.origin, f.index, f.arguments = GROUP, 0, [rand(space.rng, f.arguments)]
        else
            f.origin, f.index = APPLIED, position
        end
    end
end

"A fitted power below the first of these is on its way to a logarithm, and one above the second to an exponential."
const LIMITING_POWERS = (0.4, 5.0)

"""
Replace a factor by the function that a fit can only approach or mimic: `u^p` by `1 + p log(u)`, `(1 + u)^p` by
`exp(p u)`, or a logistic bracket by a hyperbolic tangent.
"""
function take_limit!(space::Workspace, formula::Sum)
    place = random_factor_of(f -> limit_of(space.ops, f) !== nothing, space, formula)
    place === nothing && return false
    t, f = place
    t.factors[findfirst(g -> g === f, t.factors)::Int], t.free = group(limit_of(space.ops, f)::Sum), true
    return true
end

function limit_of(ops::OperatorSet, f::Factor)::Union{Nothing,Sum}
    of(code::Int, argument::Sum) = applied(ops.positions[code], argument)
    if is_free(f) && abs(f.power) < LIMITING_POWERS[1] && offers(ops, code"log")
        return [term(f.power, of(code"log", [term(1, raised(f, 1.0))])), term(1)]
    end
    f.origin == GROUP && length(f.arguments[1]) == 2 && is_constant(f.arguments[1][2]) || return nothing
    rising, level = clone(f.arguments[1][1]), f.arguments[1][2].coefficient
    ratio = rising.coefficient / level
    if abs(f.power) > LIMITING_POWERS[2] && level > 0 && offers(ops, code"exp")
        return [term(level^f.power, of(code"exp", scale!([rising], f.power / level)))]
    end
    is_exponential = length(rising.factors) == 1 && applies(ops, rising.factors[1], code"exp")
    is_exponential && f.power == -1 && ratio > 0 && offers(ops, code"tanh") || return nothing
    half = scale!(push!(rising.factors[1].arguments[1], term(log(ratio))), 0.5)
    return [term(-0.5 / level, of(code"tanh", half)), term(0.5 / level)]
end

"Make a sum one argument of an operator such as `max`, beside levels and lines that cut across it."
function cut_across!(space::Workspace, formula::Sum)
    (; ops, priors, rng), position = space, random_or_nothing(space, setdiff(space.ops.functions, space.ops.unary))
    position === nothing && return false
    sum = random_sum(space, formula, priors.curve_at_top)
    values = copied_values_of(space, sum)
    values === nothing && return false
    function line()
        row, j = rand(rng, eachindex(values)), random_column(space)
        x = sample_of(space).data.columns[j]
        slope = randn(rng) * (maximum(values) - minimum(values)) / (maximum(x) - minimum(x))
        (chance(space, priors.cut_by_level) || !isfinite(slope)) && return [term(values[row])]
        return [term(slope, column(j)), term(values[row] - slope * x[row])]
    end
    arguments = Sum[line() for _ in 1:(ops.language.operators[position].arity)]
    if chance(space, priors.cut_keeps_sum)
        arguments[rand(rng, eachindex(arguments))] = copy(sum)
    end
    push!(empty!(sum), term(1, Factor(APPLIED, position, arguments, 1.0, false)))
    return true
end
