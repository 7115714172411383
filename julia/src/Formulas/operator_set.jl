"What the user's operators can say, and what is known of the columns."
struct OperatorSet
    language::Language
    "The position of each built-in among the user's operators, or 0."
    positions::Vector{Int}
    "Which functions new parts may use, and whether powers may be any real number: see `mask_bit`."
    mask::UInt
    "Positions of the operators in the mask that are applied as they are, and of the unary ones."
    functions::Vector{Int}
    unary::Vector{Int}
    positive_columns::Vector{Bool}
end

"The bit of a mask that stands for the operator at this position. Bit 0 is for real powers."
mask_bit(position::Int) = UInt(1) << mod1(position, 63)
const REAL_POWERS = UInt(1)
const FULL_MASK = typemax(UInt)

function OperatorSet(language::Language, positive_columns::Vector{Bool})
    positions = [position_of(language, code) for code in eachindex(BUILTIN_OPERATORS)]
    functions = findall(op -> !op.properties.algebraic, language.operators)
    return masked(OperatorSet(language, positions, FULL_MASK, functions, functions, positive_columns), FULL_MASK)
end

function masked(ops::OperatorSet, mask::UInt)
    functions = filter(position -> mask & mask_bit(position) != 0, ops.functions)
    unary = filter(position -> ops.language.operators[position].arity == 1, functions)
    return OperatorSet(ops.language, ops.positions, mask, functions, unary, ops.positive_columns)
end

"Whether the user has this built-in, and whether the mask lets new parts use it."
has(ops::OperatorSet, code::Int) = ops.positions[code] != 0
offers(ops::OperatorSet, code::Int) = ops.positions[code] in ops.functions

code_at(ops::OperatorSet, position::Int) = ops.language.operators[position].code
properties_at(ops::OperatorSet, position::Int) = ops.language.operators[position].properties

function has_real_powers(ops::OperatorSet)
    return ops.mask & REAL_POWERS != 0 && (has(ops, code"^") || (has(ops, code"exp") && has(ops, code"log")))
end

has_division(ops::OperatorSet) = has(ops, code"/") || has(ops, code"inv") || has(ops, code"^")
has_roots(ops::OperatorSet) = has(ops, code"sqrt") || has(ops, code"^")

const HIGHEST_PLAIN_POWER = 8.0

"The nearest power that needs no fitted constant."
function nearest_plain_power(ops::OperatorSet, power::Float64, positive_base::Bool)
    plain = positive_base && has_roots(ops) ? round(2power) / 2 : round(power)
    return clamp(plain, has_division(ops) ? -HIGHEST_PLAIN_POWER : 0.0, HIGHEST_PLAIN_POWER)
end
