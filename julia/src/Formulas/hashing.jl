# Hashes of formulas. Unless `exact`, they ignore fitted numbers and so tell structures apart.

"About nine digits of a number, as far as two fits of one constant agree."
leading_bits(x::Float64) = (bits(x) + 1 << 22) >> 23

# Base's `hash(x, key)` is linear in the key, so sums of it confuse `x^2 y` with `x y^2`.
scrambled(x::Integer, key::UInt) = hash(hash(x, key))

function base_key(f::Factor, exact::Bool)::UInt
    key = hash(4f.index + Int(f.origin))
    for argument in f.arguments
        key = scrambled(sum_key(argument, exact), key)
    end
    return key
end

function factors_key(t::Term, exact::Bool)::UInt
    key = UInt(1)
    for f in t.factors
        key += scrambled(exact || !is_free(f) ? leading_bits(f.power) : 0, base_key(f, exact))
    end
    return key
end

function sum_key(sum::Sum, exact::Bool)::UInt
    key = UInt(2)
    for t in sum
        key += scrambled(exact || is_unit(t) ? leading_bits(t.coefficient) : 0, factors_key(t, exact))
    end
    return key
end
