# Functions of real numbers that never throw, and that vectorise where they can.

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

@inline real_sqrt(x::AbstractFloat) = Core.Intrinsics.sqrt_llvm(x)
real_sqrt(x) = sqrt(x)

erf(x::AbstractFloat) = oftype(x, ccall((:erf, Base.libm_name), Float64, (Float64,), x))
erfc(x::AbstractFloat) = oftype(x, ccall((:erfc, Base.libm_name), Float64, (Float64,), x))
gamma(x::AbstractFloat) = oftype(x, ccall((:tgamma, Base.libm_name), Float64, (Float64,), x))

indicator(x, holds::Bool) = ifelse(holds, one(x), zero(x))
within_one(x) = abs(x) <= 1

const EXP = Vectorised(exp, vector_exp)
const LOG = Vectorised(log, vector_log)
const ATANH = Guarded(atanh, within_one)
