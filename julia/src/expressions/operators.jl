"A function and its arity as a type, for the evaluator to compile one loop for."
struct Kernel{N,F}
    f::F
end

"A named function of values. `code` is its place in `BUILTINS`, or 0 for a user's."
struct Operator
    name::String
    arity::Int
    f::Any
    kernel::Any
    code::Int
end

function Operator(name::AbstractString, arity::Integer, @nospecialize(f), code::Int=0)
    return Operator(name, arity, f, Kernel{Int(arity),Core.Typeof(f)}(f), code)
end

const Hardware = Union{Float32,Float64}

"`f`, giving NaN and no error for a real number outside its domain."
struct Guarded{F,D} <: Function
    f::F
    in_domain::D
end
@inline (g::Guarded)(x::AbstractFloat) = g.in_domain(x) ? oftype(x, g.f(x)) : oftype(x, NaN)
(g::Guarded)(x) = g.f(x)

"`f`, by way of its branch-free twin for real numbers."
struct Vectorised{F,V} <: Function
    f::F
    twin::V
end
@inline (v::Vectorised)(x::AbstractFloat) = oftype(x, v.twin(Float64(x)))
(v::Vectorised)(x) = v.f(x)

"`f`, with a quicker twin that holds wherever `reach(x)` is at most `reach(limit)`."
struct Shortcut{F,V,R} <: Function
    f::F
    twin::V
    reach::R
    limit::Float64
end
@inline (s::Shortcut)(x) = s.f(x)

# Numbers are compared by their bits, among which NaN is beyond every limit.
magnitude(x::Float64) = unsigned(bits(abs(x)))
above_subnormals(x::Float64) = unsigned(bits(x) - bits(floatmin(Float64)))

function real_power(x::AbstractFloat, y::AbstractFloat)
    return (x == 0 && y < 0) || (x < 0 && !isinteger(y)) ? oftype(x, NaN) : x^y
end
real_power(x, y) = x^y

@inline real_sqrt(x::AbstractFloat) = Base.sqrt_llvm(x)
real_sqrt(x) = sqrt(x)

erf(x::AbstractFloat) = oftype(x, ccall((:erf, Base.libm_name), Float64, (Float64,), x))
erfc(x::AbstractFloat) = oftype(x, ccall((:erfc, Base.libm_name), Float64, (Float64,), x))
gamma(x::AbstractFloat) = oftype(x, ccall((:tgamma, Base.libm_name), Float64, (Float64,), x))

indicator(x, holds::Bool) = ifelse(holds, one(x), zero(x))
within_one(x) = abs(x) <= 1

const EXP = Vectorised(exp, vector_exp)
const LOG = Vectorised(log, vector_log)
const ATANH = Guarded(atanh, within_one)

const BUILTINS = [
    ("+", 2, +),
    ("-", 2, -),
    ("*", 2, *),
    ("/", 2, /),
    ("neg", 1, -),
    ("square", 1, x -> x * x),
    ("cube", 1, x -> x * x * x),
    ("sqrt", 1, real_sqrt),
    ("inv", 1, inv),
    ("exp", 1, Shortcut(EXP, normal_exp, magnitude, 707.0)),
    ("log", 1, Shortcut(LOG, normal_log, above_subnormals, floatmax(Float64))),
    ("sin", 1, Shortcut(Guarded(sin, isfinite), vector_sin, magnitude, LARGEST_REDUCIBLE_ANGLE)),
    ("cos", 1, Shortcut(Guarded(cos, isfinite), vector_cos, magnitude, LARGEST_REDUCIBLE_ANGLE)),
    ("tanh", 1, Vectorised(tanh, vector_tanh)),
    ("abs", 1, x -> oftype(x, abs(x))),
    ("^", 2, real_power),
    ("cbrt", 1, cbrt),
    ("sign", 1, sign),
    ("log2", 1, Guarded(log2, >(0))),
    ("log10", 1, Guarded(log10, >(0))),
    ("log1p", 1, Guarded(log1p, >(-1))),
    ("tan", 1, Guarded(tan, isfinite)),
    ("asin", 1, Guarded(asin, within_one)),
    ("acos", 1, Guarded(acos, within_one)),
    ("atan", 1, atan),
    ("sinh", 1, sinh),
    ("cosh", 1, cosh),
    ("asinh", 1, asinh),
    ("acosh", 1, Guarded(acosh, >=(1))),
    ("atanh", 1, ATANH),
    ("atanh_clip", 1, x -> ATANH(mod(x + 1, 2) - 1)),
    ("erf", 1, erf),
    ("erfc", 1, erfc),
    ("gamma", 1, gamma),
    ("relu", 1, x -> ifelse(x > 0, x, zero(x))),
    ("sinc", 1, Guarded(sinc, isfinite)),
    ("round", 1, round),
    ("floor", 1, floor),
    ("ceil", 1, ceil),
    ("protected_log", 1, x -> LOG(abs(x) + oftype(x, 1e-10))),
    ("protected_sqrt", 1, x -> real_sqrt(abs(x))),
    ("clipped_exp", 1, x -> EXP(clamp(x, -10, 10))),
    ("protected_div", 2, (x, y) -> x / ifelse(abs(y) < 1e-10, one(y), y)),
    ("max", 2, max),
    ("min", 2, min),
    ("mod", 2, mod),
    ("cond", 2, (x, y) -> ifelse(x > 0, y, zero(y))),
    ("logical_or", 2, (x, y) -> indicator(x, (x > 0) | (y > 0))),
    ("logical_and", 2, (x, y) -> indicator(x, (x > 0) & (y > 0))),
    ("greater", 2, (x, y) -> indicator(x, x > y)),
    ("greater_equal", 2, (x, y) -> indicator(x, x >= y)),
    ("less", 2, (x, y) -> indicator(x, x < y)),
    ("less_equal", 2, (x, y) -> indicator(x, x <= y)),
    ("clamp", 3, clamp),
    ("fma", 3, fma),
    ("muladd", 3, muladd),
    ("max", 3, max),
    ("min", 3, min),
]

const BUILTIN_OPERATORS = [Operator(entry..., code) for (code, entry) in enumerate(BUILTINS)]

"The built-in operator of this name and arity, or `nothing`."
function builtin(name::AbstractString, arity::Integer)
    code = findfirst(op -> op.name == name && op.arity == arity, BUILTIN_OPERATORS)
    return code === nothing ? nothing : BUILTIN_OPERATORS[code]
end

"The code of the first built-in operator with this name, found when the source is read."
macro code_str(name)
    return findfirst(op -> op.name == name, BUILTIN_OPERATORS)::Int
end
