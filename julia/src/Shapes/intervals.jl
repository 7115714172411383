# Interval arithmetic (Moore, 1966). Ends are not rounded outward: rounding is monotone, so they enclose what the
# floats compute, and a law may touch its bound.

const UNDEFINED = (NaN, NaN)

codes(names::String, arity::Int) = [builtin(name, arity).code for name in split(names)]

const MONOTONE = codes("neg exp log tanh cbrt log2 log10 log1p asin acos atan sinh asinh acosh atanh erf erfc relu", 1)

"The built-ins that have a range and a slope here. All are continuous, so that a slope's sign shows a trend."
const PROVABLE = [MONOTONE; codes("square cube sqrt inv sin cos tan abs cosh", 1); codes("+ - * / ^ max min", 2)]

"The names of the operators about which nothing can be proved."
function unprovable_operators(language::Language, bodies::Dict{Int,Tree})
    is_provable(body::Tree) = all(node -> node.kind != CALL || node.index in PROVABLE, body)
    return String[
        op.name for (position, op) in enumerate(language.operators) if
        !(op.code in PROVABLE || (haskey(bodies, position) && is_provable(bodies[position])))
    ]
end

"The range of a function that is monotone in each argument."
function at_corners(f::F, a::Interval, b::Interval) where {F}
    values = (f(a[1], b[1])::Float64, f(a[1], b[2])::Float64, f(a[2], b[1])::Float64, f(a[2], b[2])::Float64)
    return min(values...), max(values...)
end

# An infinite end is never reached, so zero times it is zero.
product(a::Interval, b::Interval) = at_corners((x, y) -> isinf(x) && y == 0 || isinf(y) && x == 0 ? 0.0 : x * y, a, b)

has_both_signs((low, high)::Interval) = low < 0 < high
magnitudes(a::Interval) = has_both_signs(a) ? (0.0, max(-a[1], a[2])) : minmax(abs(a[1]), abs(a[2]))

function power(a::Interval, p::Float64)
    p == 1 && return a
    isinteger(p) || a[1] >= 0 || return UNDEFINED
    isodd(p) || return minmax((magnitudes(a) .^ p)...)
    p < 0 && has_both_signs(a) && return (-Inf, Inf)
    # The sign of a zero says on which side of a pole it lies.
    return minmax((a[1] + 0.0)^p, (a[2] == 0 ? -0.0 : a[2])^p)
end

function range_of(code::Int, a::Interval)
    (; f, properties), (low, high) = BUILTIN_OPERATORS[code], code in (code"abs", code"cosh") ? magnitudes(a) : a
    any(isnan, a) && return UNDEFINED
    properties.algebraic && code != code"neg" && return power(a, properties.power)
    code == code"tan" && properties.branch(low)::Float64 != properties.branch(high)::Float64 && return UNDEFINED
    ends = minmax(f(low)::Float64, f(high)::Float64)
    code in (code"sin", code"cos") || return ends
    crest = code == code"sin" ? π / 2 : 0.0
    reaches(angle) = max(-low, high) > 1e8 || floor((high - angle) / 2π) >= ceil((low - angle) / 2π)
    return reaches(crest + π) ? -1.0 : ends[1], reaches(crest) ? 1.0 : ends[2]
end

function range_of(code::Int, a::Interval, b::Interval)
    code == code"+" && return a .+ b
    code == code"-" && return a .- reverse(b)
    code == code"*" && return product(a, b)
    code == code"/" && return b[1] > 0 || b[2] < 0 ? at_corners(/, a, b) : UNDEFINED
    code == code"^" && b[1] == b[2] && return power(a, b[1])
    code == code"^" && return a[1] >= 0 ? at_corners(^, abs.(a), b) : UNDEFINED
    return any(isnan, (a..., b...)) ? UNDEFINED : at_corners(BUILTIN_OPERATORS[code].f, a, b)
end

"The range of a tree of built-ins as it is computed; `UNDEFINED` unless every node is finite on all of the box."
function range_of(tree::Tree, box::Box, is_single::Bool)
    return only(fold(Interval, tree) do node, below
        any(a -> isnan(a[1]), below) && return UNDEFINED
        range = node.kind == VARIABLE ? box[node.index] :
                node.kind != CALL ? (real_value(node), real_value(node)) :
                node.arity == 1 ? range_of(Int(node.index), below[1]) : range_of(Int(node.index), below[1], below[2])
        stored = is_single ? Float64.(Float32.(range)) : range
        return all(isfinite, stored) ? stored : UNDEFINED
    end)
end

const TINY = 1e-150

"The interval widened so that a product with it loses nothing to underflow or overflow."
function tamed((low, high)::Interval)
    low == high == 0 && return (-TINY, TINY)
    return min(low, low < 0 ? -TINY : 1 / TINY), max(high, high > 0 ? TINY : -1 / TINY)
end

"The range of a formula over the built-ins, on a box where the tree that it came from has a value."
range_of(sum::Sum, box::Box)::Interval = foldl((total, t) -> total .+ range_of(t, box), sum; init=(0.0, 0.0))

function range_of(t::Term, box::Box)::Interval
    start = isfinite(t.coefficient) ? (t.coefficient, t.coefficient) : UNDEFINED
    return foldl((total, f) -> product(tamed(total), range_of(f, box)), t.factors; init=start)
end

function range_of(f::Factor, box::Box)::Interval
    base = f.origin == COLUMN ? box[f.index] : range_of(f.arguments[1], box)
    if f.origin == APPLIED
        is_unary = length(f.arguments) == 1
        base = is_unary ? range_of(f.index, base) : range_of(f.index, base, range_of(f.arguments[2], box))
    end
    # Whatever the intervals say, the base of a root is not negative.
    return tamed(power(isinteger(f.power) ? tamed(base) : max.(tamed(base), 0.0), f.power))
end
