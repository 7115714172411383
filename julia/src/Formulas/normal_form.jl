# One spelling for each formula: like terms and factors merged, constants folded, needless brackets
# gone. Every rule keeps the formula's value wherever that is valid.

function normalize!(ops::OperatorSet, sum::Sum)::Sum
    i = 1
    while i <= length(sum)
        t = sum[i]
        if t.coefficient != 0
            normalize!(ops, t)
        end
        if t.coefficient == 0
            deleteat!(sum, i)
        elseif is_needless_bracket(t)
            inner = scale!(t.factors[1].arguments[1], t.coefficient)
            foreach(part -> part.free |= t.free, inner)
            append!(deleteat!(sum, i), inner)
        else
            i += 1
        end
    end
    merge_alike!(t -> factors_key(t, true), sum) do kept, other
        kept.coefficient += other.coefficient
        kept.free |= other.free
    end
    return sort!(filter!(t -> t.coefficient != 0, sum); by=reading_order, alg=InsertionSort)
end

reading_order(t::Term) = is_constant(t) ? (typemax(Int), 0.0) : (reading_order(t.factors[1]), -t.factors[1].power)
reading_order(f::Factor) = Int(f.origin) << 32 + f.index

"`c * (a + b)` keeps its brackets only if they save a constant."
function is_needless_bracket(t::Term)
    length(t.factors) == 1 || return false
    f = t.factors[1]
    f.origin == GROUP && f.power == 1 && !f.free || return false
    return is_unit(t) || count(is_unit, f.arguments[1]) < 2
end

function merge_alike!(merge!::M, key::K, items::Vector) where {M,K}
    length(items) > 1 || return items
    keys = map(key, items)
    for j in length(items):-1:2
        i = findfirst(==(keys[j]), keys)::Int
        i < j || continue
        merge!(items[i], items[j])
        deleteat!(items, j)
    end
    return items
end

function normalize!(ops::OperatorSet, t::Term)
    i = 1
    while i <= length(t.factors)
        f = t.factors[i]
        if f.origin != COLUMN && absorbs!(ops, t, f)
            deleteat!(t.factors, i)
        else
            i += 1
        end
    end
    merge_alike!(f -> base_key(f, true), t.factors) do kept, other
        kept.power += other.power
        kept.free |= other.free
    end
    filter!(f -> f.power != 0 || f.free, t.factors)
    return sort!(t.factors; by=reading_order, alg=InsertionSort)
end

"Normalize a factor of `t`, moving what can move into `t`. True if nothing of the factor is left."
function absorbs!(ops::OperatorSet, t::Term, f::Factor)
    f.power == 0 && !f.free && return true
    applies(ops, f, code"^") && as_exponential!(ops, f)
    applies(ops, f, code"exp") && return absorbs_exponential!(ops, t, f)
    foreach(argument -> normalize!(ops, argument), f.arguments)
    if all(argument -> all(is_constant, argument), f.arguments)
        t.coefficient *= real_power(constant_value(ops, f), f.power)
        return true
    end
    for argument in f.arguments
        isempty(argument) && push!(argument, term(0))
    end
    f.origin == GROUP && return absorbs_group!(ops, t, f)
    argument = f.arguments[1]
    applies(ops, f, code"log") && length(argument) == 1 && return absorbs_logarithm!(ops, t, f, argument[1])
    (; parity) = properties_at(ops, f.index)
    if parity != 0 && isinteger(f.power) && all(inner -> inner.coefficient < 0 || is_constant(inner), argument)
        scale!(argument, -1.0)
        t.coefficient *= Float64(parity)^f.power
    end
    return false
end

"A number to a power becomes an exponential, whose rate can be read."
function as_exponential!(ops::OperatorSet, f::Factor)
    base = normalize!(ops, f.arguments[1])
    has(ops, code"exp") && length(base) == 1 && is_constant(base[1]) && base[1].coefficient > 0 || return nothing
    f.index, f.arguments = ops.positions[code"exp"], [scale!(f.arguments[2], log(base[1].coefficient))]
    return nothing
end

"The logarithm of a product gives up an exponential, and a power that a coefficient can carry."
function absorbs_logarithm!(ops::OperatorSet, t::Term, f::Factor, inner::Term)
    inner.coefficient > 0 && all(g -> has_positive_base(ops, g) && !g.free, inner.factors) || return false
    if length(inner.factors) == 1 && applies(ops, inner.factors[1], code"exp")
        push!(t.factors, group(push!(inner.factors[1].arguments[1], term(log(inner.coefficient))), f.power))
        return true
    end
    inverts = all(g -> g.power < 0, inner.factors) && isinteger(f.power)
    power = minimum(g -> abs(g.power), inner.factors) * (inverts ? -1 : 1)
    if !is_unit(t) && all(g -> isinteger(g.power / power), inner.factors)
        foreach(g -> g.power /= power, inner.factors)
        inner.coefficient ^= 1 / power
        t.coefficient *= power^f.power
    end
    return false
end

function constant_value(ops::OperatorSet, f::Factor)
    values = [isempty(argument) ? 0.0 : argument[1].coefficient for argument in f.arguments]
    f.origin == GROUP && return values[1]
    try
        return Float64(ops.language.operators[f.index].f(ops.language.domain.type.(values)...))::Float64
    catch
        return NaN
    end
end

"A bracket has one coefficient of 1 or -1, since its scale belongs to the term outside."
function absorbs_group!(ops::OperatorSet, t::Term, f::Factor)
    inner = f.arguments[1]
    pivot = inner[something(findfirst(part -> is_unit(part) && !part.free, inner), findfirst(is_unit, inner), 1)]
    flips = isinteger(f.power) && !f.free && all(part -> part.coefficient < 0, inner)
    size = flips ? pivot.coefficient : abs(pivot.coefficient)
    foreach(part -> part.coefficient /= size, inner)
    t.coefficient *= size^f.power
    t.free |= pivot.free
    pivot.free = false
    length(inner) == 1 && pivot.coefficient == 1 || return false
    (isinteger(f.power) && !f.free) || all(part -> has_positive_base(ops, part), pivot.factors) || return false
    for part in pivot.factors
        part.power *= f.power
        part.free |= f.free
        push!(t.factors, part)
    end
    return true
end

"A term has one exponential, to the power 1, with no constant or logarithm in its argument."
function absorbs_exponential!(ops::OperatorSet, t::Term, f::Factor)
    argument = scale!(f.arguments[1], f.power)
    f.power, f.free = 1.0, false
    other = t.factors[findfirst(g -> applies(ops, g, code"exp") && g.power == 1, t.factors)::Int]
    if other !== f
        append!(other.arguments[1], argument)
        if isempty(normalize!(ops, other.arguments[1]))
            other.power = 0.0
        end
        return true
    end
    filter!(normalize!(ops, argument)) do part
        if is_constant(part)
            abs(part.coefficient) < 200 || return true
            t.coefficient *= exp(part.coefficient)
            t.free = true
        elseif is_logarithm(ops, part)
            push!(t.factors, group(part.factors[1].arguments[1], part.coefficient))
        else
            return true
        end
        return false
    end
    return isempty(argument)
end
