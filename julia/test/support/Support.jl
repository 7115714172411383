"What the tests share: ways to state trees and problems, and a reference evaluator that uses none of the core's."
module Support

using Random: Xoshiro
using LawSearch: CALL, Dataset, Discrepancy, Domain, Language, Node, Operator, Problem, Rules, VARIABLE, builtin, call
using LawSearch: constant, evaluate, has_value, is_settled, new_search, numbers, parameter, step!, variable
using LawSearch.Expressions: ByLevel, CONSTANT
using LawSearch.Jobs: Job
using LawSearch.Losses: SquaredError
using LawSearch.Problems: BlackBox, Composite, Scorer, predictions

export ABSOLUTE, REFERENCE, absolute_error, black_box, constants_of, dimension, freed, job_of, language_of
export random_tree, reference, regression, searched, targets, template, tree, uniform, values_on

function language_of(binary="+ - * /", unary="square sqrt exp log sin cos tanh"; type=Float64, more=Operator[])
    return Language(numbers(type), Operator[builtin.(split(binary), 2); builtin.(split(unary), 1); more])
end

"A tree from Julia syntax over `x1`, `x2`, and so on. `c1` is a named constant, and `2.0[x3]` one that varies by level."
function tree(language::Language, @nospecialize(expression))::Vector{Node}
    expression isa Number && return [constant(language.domain.type(expression))]
    if expression isa Symbol
        index = parse(Int, String(expression)[2:end])
        return [startswith(String(expression), 'x') ? variable(index) : Node(CONSTANT, 0, index, 1.0)]
    elseif expression.head == :ref
        (node,), (column,) = tree.(Ref(language), expression.args)
        return [Node(CONSTANT, 0, node.index, ByLevel(column.index, node.value, 0.0, Float64[]))]
    end
    name, arguments = String(expression.args[1]), expression.args[2:end]
    if name in ("+", "*") && length(arguments) > 2
        return tree(language, foldl((a, b) -> Expr(:call, Symbol(name), a, b), arguments))
    end
    position = findfirst(op -> op.name == name && op.arity == length(arguments), language.operators)
    return push!(reduce(vcat, [tree(language, argument) for argument in arguments]), call(position, length(arguments)))
end
tree(problem::Problem, @nospecialize(expression)) = tree(problem.language, expression)

function random_tree(rng, language, columns, depth)::Vector{Node}
    if depth == 0 || rand(rng) < 0.15
        return [rand(rng) < 0.3 ? constant(language.domain.sample(rng)) : variable(rand(rng, 1:columns))]
    end
    node = call(language, rand(rng, eachindex(language.operators)))
    return [reduce(vcat, [random_tree(rng, language, columns, depth - 1) for _ in 1:(node.arity)]); node]
end

constants_of(candidate) = [node.value for node in candidate if has_value(node)]

"The tree with its constants marked as those that a tape differentiates by."
freed(candidate) = Node[has_value(node) ? parameter(node.value) : node for node in candidate]

const REFERENCE = Dict{String,Any}(
    "+" => +, "-" => -, "*" => *, "/" => /, "^" => ^, "neg" => -, "inv" => inv, "square" => abs2, "cube" => x -> x^3,
    "sqrt" => sqrt, "exp" => exp, "log" => log, "sin" => sin, "cos" => cos, "tanh" => tanh, "asin" => asin,
    "max" => max, "fma" => fma,
)

"One row's value by a stack and Base's functions alone, NaN if any node is invalid."
function reference(language, candidate, row::Vector{T}) where {T}
    stack = T[]
    for node in candidate
        arguments = reverse!(T[pop!(stack) for _ in 1:(node.arity)])
        value = try
            node.kind == CALL ? REFERENCE[language.operators[node.index].name](arguments...) :
            node.kind == VARIABLE ? row[node.index] : node.value
        catch error
            error isa DomainError ? NaN : rethrow()
        end
        abs(value) <= floatmax(Float64) || return T(NaN)
        push!(stack, value)
    end
    return only(stack)
end

function uniform(rows::Int, @nospecialize(ranges...); seed=0)
    rng, X = Xoshiro(seed), zeros(rows, length(ranges))
    for j in axes(X, 2)
        low, high = Float64(ranges[j][1])::Float64, Float64(ranges[j][2])::Float64
        X[:, j] = low .+ (high - low) .* rand(rng, rows)
    end
    return X
end

targets(@nospecialize(law), X::Matrix{Float64}) = Float64[law(X[row, :]...) for row in axes(X, 1)]

values_on(language::Language, candidate, X) = first(evaluate(language, candidate, X))

"The values of Julia syntax on each row."
values_on(language::Language, expression::Union{Expr,Symbol}, X) = values_on(language, tree(language, expression), X)

function regression(X, y; language=language_of(), weights=nothing, options...)
    @nospecialize
    return Problem(language, Dataset(X, y, weights); options...)
end

job_of(problem::Problem, seed::Int=0; options...) = Job(problem, Xoshiro(seed); options...)

# One function serves every test, since the core compiles its loops for each.
absolute_error(prediction, target) = abs(Float64(prediction) - target)
const ABSOLUTE = Discrepancy(absolute_error)

"A criterion that hides how it comes about: `summary(errors)` of a tree, whatever targets the problem shows."
function black_box(@nospecialize(summary), language::Language, y::Union{Nothing,Vector{Float64}}=nothing)
    hidden = Ref{Any}((summary, y))
    return BlackBox() do candidate, data
        return hidden[][1](values_on(language, candidate, reduce(hcat, data.columns)) - something(hidden[][2], data.y))
    end
end

"The problem of finding `f` in `outer(f(x1, ...))`."
function template(@nospecialize(outer), X, y; language=language_of(), weights=nothing, loss=SquaredError())
    hidden = Ref{Any}(outer)
    function substitute_part(candidate, data, _, filling)
        values = predictions(Scorer(language, data, SquaredError(), true), candidate)
        values === nothing && return nothing
        predicted = Float64[hidden[](value) for value in something(filling, values)]
        return (; arguments=data.columns, values, predictions=all(isfinite, predicted) ? predicted : nothing)
    end
    predict(candidate, data) = get(something(substitute_part(candidate, data, 1, nothing), (;)), :predictions, nothing)
    return regression(X, y; language, weights, loss=Composite(predict, loss, true), substitute_part)
end

dimension(length, time) = (0.0, Float64(length), Float64(time), 0.0, 0.0, 0.0, 0.0)

"Search until the fit is exact and has settled, or for `steps` steps."
function searched(problem; steps=40, options...)
    search = new_search(problem; options...)
    while search.steps < steps && !is_settled(search)
        step!(search)
    end
    return search
end

include("declared_types.jl")

end
