# Branch-free exp, log, sin, cos and tanh. Unlike Base's, these vectorise in a loop.

"Coefficients of the polynomial that meets `f` at Chebyshev points, which is nearly minimax."
function interpolant(f, low, high, terms)
    points = [(low + high) / 2 + (high - low) / 2 * cospi(big(2i - 1) / 2terms) for i in 1:terms]
    return Tuple(Float64.([x^(j - 1) for x in points, j in 1:terms] \ f.(points)))
end

"`x` as a sum of doubles, all but the last short enough to multiply a 20-bit integer exactly."
function split_constant(x::BigFloat, parts)
    parts == 1 && return (Float64(x),)
    head = Float64(BigFloat(x; precision=32))
    return (head, split_constant(x - head, parts - 1)...)
end

const LOG_2 = split_constant(log(big(2)), 2)
const PI_PARTS = split_constant(big(π), 3)
const EXP_TAIL = interpolant(r -> (expm1(r) - r) / r^2, -0.347, 0.347, 10)
const SIN_TAIL = interpolant(s -> (sin(√s) / √s - 1) / s, 0.0, 2.47, 8)
const LOG_TAIL = interpolant(s -> (2atanh(√s) / √s - 2) / s, 0.0, 0.0295, 7)

"Adding this rounds a double to an integer, which is left in its low bits."
const ROUNDER = 1.5 * 2.0^52

"Beyond this size, `PI_PARTS` is too short to reduce an angle."
const LARGEST_REDUCIBLE_ANGLE = 1e6

bits(x::Float64) = reinterpret(Int64, x)
from_bits(i::Int64) = reinterpret(Float64, i)
power_of_two(k::Int64) = from_bits((k + 1023) << 52)

"`(k, p)` such that `exp(x) = 2^k * (1 + p)`."
@inline function reduced_exp(x::Float64)
    shifted = muladd(x, 1 / log(2), ROUNDER)
    n = shifted - ROUNDER
    r = muladd(n, -LOG_2[2], muladd(n, -LOG_2[1], x))
    return bits(shifted) - bits(ROUNDER), muladd(r * r, evalpoly(r, EXP_TAIL), r)
end

"`exp` where the result is a normal number."
@inline function normal_exp(x::Float64)
    k, p = reduced_exp(x)
    return muladd(p, power_of_two(k), power_of_two(k))
end

@inline function vector_exp(x::Float64)
    capped = ifelse(x > 710.0, 710.0, x)
    k, p = reduced_exp(ifelse(capped < -746.0, -746.0, capped))
    # Two scalings reach the subnormals and infinity.
    half = power_of_two(k >> 1)
    return muladd(p, half, half) * power_of_two(k - (k >> 1))
end

@inline function vector_tanh(x::Float64)
    k, p = reduced_exp(2 * ifelse(abs(x) > 20, 20.0, abs(x)))
    grown = muladd(power_of_two(k), p, power_of_two(k) - 1)
    return copysign(grown / (grown + 2), x)
end

"`log(x / 2^shift)` for a positive, normal `x`."
@inline function normal_log(x::Float64, shift::Float64=0.0)
    k = (bits(x) - bits(√0.5)) >> 52
    f = from_bits(bits(x) - (k << 52)) - 1
    n = Float64(k % Int32) - shift
    # log(1 + f) = 2 atanh(s), and 2s = f - s f.
    s = f / (2 + f)
    tail = muladd(s, muladd(s * s, evalpoly(s * s, LOG_TAIL), -f), n * LOG_2[2])
    return muladd(n, LOG_2[1], f + tail)
end

"The logarithm, and NaN where `x` is not positive."
@inline function vector_log(x::Float64)
    subnormal = x < floatmin(Float64)
    value = normal_log(ifelse(subnormal, x * 2.0^54, x), ifelse(subnormal, 54.0, 0.0))
    return ifelse(x > 0, ifelse(x < Inf, value, x), NaN)
end

"`sin(x - turns * π)`, negated when the last bit of `parity` is set."
@inline function reduced_sin(x::Float64, turns::Float64, parity::Int64)
    r = muladd(turns, -PI_PARTS[3], muladd(turns, -PI_PARTS[2], muladd(turns, -PI_PARTS[1], x)))
    return from_bits(bits(muladd(r * r * r, evalpoly(r * r, SIN_TAIL), r)) ⊻ (parity << 63))
end

@inline function vector_sin(x::Float64)
    shifted = muladd(x, 1 / π, ROUNDER)
    return reduced_sin(x, shifted - ROUNDER, bits(shifted))
end

@inline function vector_cos(x::Float64)
    shifted = muladd(x, 1 / π, 0.5) + ROUNDER
    return reduced_sin(x, (shifted - ROUNDER) - 0.5, bits(shifted))
end
