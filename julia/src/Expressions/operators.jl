"A function and its arity as a type, for the evaluator to compile one loop for."
struct Kernel{N,F}
    f::F
end

"""
What an operator asks of the units of its arguments, and gives.

- `PURE`: takes and gives pure numbers.
- `ALIKE`: takes any one unit and gives it; `COMPARES` gives a pure number.
- `SIGNS`: takes any units and gives a pure number; `GATED` gives that of its last argument.
- `POWER_OF`, `PRODUCT`, `QUOTIENT`, `PRODUCT_PLUS`: as in algebra; `RAISED` only for a constant exponent.
"""
@enum UnitRule::UInt8 PURE ALIKE COMPARES SIGNS GATED POWER_OF PRODUCT QUOTIENT PRODUCT_PLUS RAISED

"The work of one row, in about nanoseconds: for arithmetic, a vectorised function, and any other."
const ARITHMETIC_WORK, VECTORISED_WORK, SCALAR_WORK = 0.1, 0.5, 4.0

"All that the search knows of an operator. The defaults describe one of which it knows nothing."
Base.@kwdef struct Properties
    "For each argument, the derivative as a function of `(value, arguments...)`. Without them, differences are taken."
    slopes::Any = nothing
    units::UnitRule = PURE
    "The power of its argument that it gives, under `POWER_OF`."
    power::Float64 = 1.0
    "Its inverse and, but for its sign, the derivative of that."
    inverse::Union{Nothing,NTuple{2,Function}} = nothing
    "1 if it is even, -1 if it is odd, and 0 if that is not to be used."
    parity::Int = 0
    "For an operator with many poles: a function of its argument that changes only across one."
    branch::Any = nothing
    "Whether it is infinite where its last argument is zero."
    divides::Bool = false
    "Whether its domain is -1 to 1."
    within_one::Bool = false
    "Whether formulas express it through their sums, products and powers."
    algebraic::Bool = false
    "Whether it has no jumps, flat parts or kinks, but perhaps one at zero."
    smooth::Bool = false
    "Whether it is so common in laws that it costs no more evidence than a variable."
    common::Bool = false
    work::Float64 = SCALAR_WORK
end

"A named function of values. `code` identifies a built-in, and is 0 for a user's."
mutable struct Operator # so that it is passed by reference
    const name::String
    const arity::Int
    const f::Any
    const kernel::Any
    const code::Int
    const properties::Properties
end

function Operator(name::AbstractString, arity::Integer, @nospecialize(f), code::Int=0, properties=Properties())
    return Operator(name, arity, f, Kernel{Int(arity),Core.Typeof(f)}(f), code, properties)
end
