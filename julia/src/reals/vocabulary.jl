"Operators that a formula expresses through its sums, products and powers."
const STRUCTURAL = (code"+", code"-", code"*", code"/", code"neg", code"square", code"cube", code"sqrt", code"inv")

"What the user's operators can say, and what is known of the columns."
struct Vocabulary
    language::Language
    "The position of each built-in among the user's operators, or 0."
    positions::Vector{Int}
    "Positions of the operators that formulas apply as they are, and of the unary ones among them."
    functions::Vector{Int}
    unary::Vector{Int}
    positive_columns::Vector{Bool}
end

function Vocabulary(language::Language, positive_columns::Vector{Bool})
    positions = [position_of(language, code) for code in eachindex(BUILTIN_OPERATORS)]
    functions = findall(op -> !(op.code in STRUCTURAL), language.operators)
    unary = filter(position -> language.operators[position].arity == 1, functions)
    return Vocabulary(language, positions, functions, unary, positive_columns)
end

function vocabulary(problem::Problem)
    return shared(problem, :vocabulary) do
        Vocabulary(problem.language, [all(>(0), x) for x in judge_sample(problem).data.columns])
    end::Vocabulary
end

has(words::Vocabulary, code::Int) = words.positions[code] != 0
code_at(words::Vocabulary, position::Int) = words.language.operators[position].code

has_real_powers(words::Vocabulary) = has(words, code"^") || (has(words, code"exp") && has(words, code"log"))
has_division(words::Vocabulary) = has(words, code"/") || has(words, code"inv") || has(words, code"^")
has_roots(words::Vocabulary) = has(words, code"sqrt") || has(words, code"^")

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
