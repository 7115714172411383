# One record for each built-in operator. Their order means nothing.

const BUILTIN_OPERATORS = Operator[]

function define(name::String, arity::Int, f, slopes...; properties...)
    known = Properties(; slopes=isempty(slopes) ? nothing : slopes, properties...)
    return push!(BUILTIN_OPERATORS, Operator(name, arity, f, length(BUILTIN_OPERATORS) + 1, known))
end

# Slopes must not throw, and are also called on traced numbers.
const SIN = Vectorised(sin, vector_sin)
const COS = Vectorised(cos, vector_cos)
unit_slope(_...) = 1
no_slope(_...) = 0

let algebra = (; algebraic=true, smooth=true, common=true, work=ARITHMETIC_WORK)
    define("+", 2, +, unit_slope, unit_slope; algebra..., units=ALIKE)
    define("-", 2, -, unit_slope, (_, _, _) -> -1; algebra..., units=ALIKE)
    define("*", 2, *, (_, _, b) -> b, (_, a, _) -> a; algebra..., units=PRODUCT)
    define("/", 2, /, (_, _, b) -> inv(b), (v, _, b) -> -v / b; algebra..., units=QUOTIENT, divides=true)
    define("neg", 1, -, (_, _) -> -1; algebra..., units=ALIKE)
    define("square", 1, x -> x * x, (_, x) -> 2x; algebra..., units=POWER_OF, power=2)
    define("cube", 1, x -> x * x * x, (_, x) -> 3x * x; algebra..., units=POWER_OF, power=3)
    root = (; algebra..., units=POWER_OF, work=VECTORISED_WORK)
    define("sqrt", 1, real_sqrt, (v, _) -> 0.5 / v; root..., power=0.5)
    define("inv", 1, inv, (v, _) -> -v * v; root..., power=-1, divides=true)
end

let quick = (; smooth=true, work=VECTORISED_WORK), clipped(y) = clamp(y, -1, 1), arc_slope(y) = inv(real_sqrt(1 - y^2))
    exponential = Shortcut(EXP, normal_exp, magnitude, 707.0)
    logarithm = Shortcut(LOG, normal_log, above_subnormals, floatmax(Float64))
    sine = Shortcut(Guarded(sin, isfinite), vector_sin, magnitude, LARGEST_REDUCIBLE_ANGLE)
    cosine = Shortcut(Guarded(cos, isfinite), vector_cos, magnitude, LARGEST_REDUCIBLE_ANGLE)
    define("exp", 1, exponential, (v, _) -> v; quick..., common=true, inverse=(vector_log, inv))
    define("log", 1, logarithm, (_, x) -> inv(x); quick..., common=true, inverse=(exp, exp), divides=true)
    define("sin", 1, sine, (_, x) -> COS(x); quick..., parity=-1, inverse=(asin ∘ clipped, arc_slope))
    define("cos", 1, cosine, (_, x) -> -SIN(x); quick..., parity=1, inverse=(acos ∘ clipped, arc_slope))
    saturating = Vectorised(tanh, vector_tanh)
    define("tanh", 1, saturating, (v, _) -> 1 - v * v; quick..., parity=-1, inverse=(ATANH, y -> inv(1 - y^2)))
    define("abs", 1, x -> oftype(x, abs(x)), (_, x) -> sign(x); quick..., units=ALIKE)
end

let smooth = true, arc = (; smooth, within_one=true)
    in_base, in_exponent = (_, a, b) -> b * real_power(a, b - 1), (v, a, _) -> v * LOG(a)
    define("^", 2, real_power, in_base, in_exponent; smooth, common=true, units=RAISED)
    define("cbrt", 1, cbrt, (v, _) -> inv(3v * v); smooth, units=POWER_OF, power=1 / 3, inverse=(y -> y^3, y -> 3y^2))
    define("log2", 1, Guarded(log2, >(0)), (_, x) -> inv(x * log(2)); smooth, divides=true)
    define("log10", 1, Guarded(log10, >(0)), (_, x) -> inv(x * log(10)); smooth, divides=true)
    define("log1p", 1, Guarded(log1p, >(-1)), (_, x) -> inv(1 + x); smooth)
    define("tan", 1, Guarded(tan, isfinite), (v, _) -> 1 + v * v; smooth, parity=-1, branch=x -> round(x / π))
    arcsine, arccosine = Guarded(asin, within_one), Guarded(acos, within_one)
    define("asin", 1, arcsine, (_, x) -> inv(real_sqrt(1 - x * x)); arc..., parity=-1, inverse=(sin, cos))
    define("acos", 1, arccosine, (_, x) -> -inv(real_sqrt(1 - x * x)); arc..., inverse=(cos, sin))
    define("atan", 1, atan, (_, x) -> inv(1 + x * x); smooth, parity=-1, inverse=(tan, y -> 1 + tan(y)^2))
    define("sinh", 1, sinh, (_, x) -> cosh(x); smooth)
    define("cosh", 1, cosh, (_, x) -> sinh(x); smooth)
    define("asinh", 1, asinh, (_, x) -> inv(real_sqrt(x * x + 1)); smooth)
    define("acosh", 1, Guarded(acosh, >=(1)), (_, x) -> inv(real_sqrt(x * x - 1)); smooth)
    define("atanh", 1, ATANH, (_, x) -> inv(1 - x * x); arc...)
    define("atanh_clip", 1, x -> ATANH(mod(x + 1, 2) - 1); smooth)
    define("erf", 1, erf, (_, x) -> 2 / sqrt(π) * EXP(-x * x); smooth)
    define("erfc", 1, erfc, (_, x) -> -2 / sqrt(π) * EXP(-x * x); smooth)
    define("gamma", 1, gamma; smooth, branch=x -> min(floor(x), 0))
end

define("sign", 1, sign, no_slope; units=SIGNS)
define("relu", 1, x -> ifelse(x > 0, x, zero(x)), (_, x) -> x > 0; units=ALIKE)
define("sinc", 1, Guarded(sinc, isfinite))
define("round", 1, round, no_slope)
define("floor", 1, floor, no_slope)
define("ceil", 1, ceil, no_slope)
define("protected_log", 1, x -> LOG(abs(x) + oftype(x, 1e-10)))
define("protected_sqrt", 1, x -> real_sqrt(abs(x)); units=POWER_OF, power=0.5)
define("clipped_exp", 1, x -> EXP(clamp(x, -10, 10)))
define("protected_div", 2, (x, y) -> x / ifelse(abs(y) < 1e-10, one(y), y); units=QUOTIENT)
define("max", 2, max, (_, a, b) -> a >= b, (_, a, b) -> a < b; units=ALIKE)
define("min", 2, min, (_, a, b) -> a <= b, (_, a, b) -> a > b; units=ALIKE)
define("mod", 2, mod, unit_slope, (_, a, b) -> -floor(a / b); units=ALIKE)
define("cond", 2, (x, y) -> ifelse(x > 0, y, zero(y)), no_slope, (_, a, _) -> a > 0; units=GATED)
define("logical_or", 2, (x, y) -> indicator(x, (x > 0) | (y > 0)), no_slope, no_slope; units=SIGNS)
define("logical_and", 2, (x, y) -> indicator(x, (x > 0) & (y > 0)), no_slope, no_slope; units=SIGNS)
define("greater", 2, (x, y) -> indicator(x, x > y), no_slope, no_slope; units=COMPARES)
define("greater_equal", 2, (x, y) -> indicator(x, x >= y), no_slope, no_slope; units=COMPARES)
define("less", 2, (x, y) -> indicator(x, x < y), no_slope, no_slope; units=COMPARES)
define("less_equal", 2, (x, y) -> indicator(x, x <= y), no_slope, no_slope; units=COMPARES)
define("clamp", 3, clamp; units=ALIKE)
define("fma", 3, fma; units=PRODUCT_PLUS)
define("muladd", 3, muladd; units=PRODUCT_PLUS)
define("max", 3, max; units=ALIKE)
define("min", 3, min; units=ALIKE)

"The built-in operator of this name and arity, or `nothing`."
function builtin(name::AbstractString, arity::Integer)
    code = findfirst(op -> op.name == name && op.arity == arity, BUILTIN_OPERATORS)
    return code === nothing ? nothing : BUILTIN_OPERATORS[code]
end

"The code of the first built-in operator with this name, found when the source is read."
macro code_str(name)
    return findfirst(op -> op.name == name, BUILTIN_OPERATORS)::Int
end
