"Operators that a formula expresses through its sums, products and powers."
const STRUCTURAL = (code"+", code"-", code"*", code"/", code"neg", code"square", code"cube", code"sqrt", code"inv")

"What the user's operators can say, and what is known of the columns."
struct Vocabulary
    language::Language
    "The position of each built-in among the user's operators, or 0."
    positions::Vector{Int}
    "Which functions new parts may use, and whether powers may be any real number: see `palette_bit`."
    palette::UInt
    "Positions of the operators in the palette that are applied as they are, and of the unary ones."
    functions::Vector{Int}
    unary::Vector{Int}
    positive_columns::Vector{Bool}
end

"The bit of a palette that stands for the operator at this position. Bit 0 is for real powers."
palette_bit(position::Int) = UInt(1) << mod1(position, 63)
const REAL_POWERS, FULL_PALETTE = UInt(1), typemax(UInt)

function Vocabulary(language::Language, positive_columns::Vector{Bool}, palette::UInt=FULL_PALETTE)
    positions = [position_of(language, code) for code in eachindex(BUILTIN_OPERATORS)]
    functions = findall(op -> !(op.code in STRUCTURAL), language.operators)
    filter!(position -> palette & palette_bit(position) != 0, functions)
    unary = filter(position -> language.operators[position].arity == 1, functions)
    return Vocabulary(language, positions, palette, functions, unary, positive_columns)
end

function vocabulary(problem::Problem)
    return shared(problem, :vocabulary) do
        Vocabulary(problem.language, [all(>(0), x) for x in judge_sample(problem).data.columns])
    end::Vocabulary
end

has(words::Vocabulary, code::Int) = words.positions[code] != 0
offers(words::Vocabulary, code::Int) = words.positions[code] in words.functions
code_at(words::Vocabulary, position::Int) = words.language.operators[position].code

function has_real_powers(words::Vocabulary)
    return words.palette & REAL_POWERS != 0 && (has(words, code"^") || (has(words, code"exp") && has(words, code"log")))
end

has_division(words::Vocabulary) = has(words, code"/") || has(words, code"inv") || has(words, code"^")
has_roots(words::Vocabulary) = has(words, code"sqrt") || has(words, code"^")

"""
None, one or two kinds of function. A law seldom has more, while a mere approximation draws on all
of them, so a narrow palette leaves the law fewer rivals.
"""
function random_palette(rng::Xoshiro, words::Vocabulary)
    waves = filter(position -> code_at(words, position) in (code"sin", code"cos"), words.functions)
    kinds = UInt[REAL_POWERS; reduce(|, palette_bit.(waves); init=UInt(0))]
    append!(kinds, palette_bit.(setdiff(words.functions, waves)))
    has(words, code"exp") && push!(kinds, palette_bit(words.positions[code"exp"]))
    return reduce(|, rand(rng, kinds, rand(rng, (0, 1, 1, 1, 1, 2, 2, 2))); init=UInt(0))
end

"The nearest power that needs no fitted constant."
function nearest_plain_power(words::Vocabulary, power::Float64, positive_base::Bool)
    plain = positive_base && has_roots(words) ? round(2power) / 2 : round(power)
    return clamp(plain, has_division(words) ? -8.0 : 0.0, 8.0)
end

"Whether the operators can write sums of products."
function has_arithmetic(problem::Problem)
    words = Vocabulary(problem.language, Bool[])
    return problem.tune_constants && has(words, code"*") && (has(words, code"+") || has(words, code"-"))
end
