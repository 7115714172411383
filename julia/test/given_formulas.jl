@isdefined(Support) || include("support/Support.jl")

module GivenFormulaTests

using LinearAlgebra, Random, Test, ..Support
using LawSearch: Rules, Units, assess, compare, conclude, constant_units, description_length, is_settled
using LawSearch.Expressions: as_parameters, constant_places, is_named, literal, real_value
using LawSearch.Evaluation: Tape, backward!, forward!, jacobian_column, load!, root_adjoints
using LawSearch.Jobs: NO_DEADLINE

const language = language_of("+ - * / ^", "exp sin")

"A formula, whose written numbers are literals."
function formula(expression)
    nodes = tree(language, expression)
    return [node.value isa Float64 && !is_named(node) ? literal(node.value) : node for node in nodes]
end

function fitted(expression, X, y; rules...)
    problem = regression(X, y; language, rules=Rules(; maxsize=100, formula=formula(expression), rules...))
    search = searched(problem)
    @test is_settled(search)
    return problem, only(conclude(search).front).tree
end

values_of(candidate) = real_value.(candidate[constant_places(candidate)])

@testset "the slope in a named constant sums over its leaves" begin
    x = collect(1.0:5.0)
    tape = Tape(language, [x], 5)
    @test length(load!(tape, as_parameters(formula(:(c1 * c2 * x1 / (1.0 + c2 * x1)))))) == 2 && tape.linear == [1]
    forward!(tape, [3.0, 0.5])
    foreach(row -> root_adjoints(tape)[row] = 1.0, 1:5)
    backward!(tape)
    @test [jacobian_column(tape, 2)[row] for row in 1:5] ≈ 3 .* x ./ (1 .+ 0.5 .* x) .^ 2
end

@testset "a line has the textbook's constants and errors, and its written number stays" begin
    X = uniform(30, (0, 9))
    y, design = 2.001 .* X[:, 1] .+ 5 .+ 0.1randn(Xoshiro(0), 30), [X ones(30)]
    problem, line = fitted(:(c1 * x1 + c2 + 1.5), X, y)
    best = design \ (y .- 1.5)
    @test values_of(line) ≈ best && line[end - 1] == literal(1.5)
    variance = sum(abs2, design * best .+ 1.5 - y) / 28
    @test assess(problem, line, false).errors.standard_errors ≈ sqrt.(variance * diag(inv(design'design)))
end

@testset "no starting values are needed at any scale, seed $seed" for seed in 1:4
    rng = Xoshiro(seed)
    width, height = 10.0 .^ rand(rng, -8:8, 2)
    X = uniform(80, (400width, 500width); seed)
    truth = [height, (420 + 60rand(rng)) * width, 6width]
    y = targets(x -> truth[1] * exp(-((x - truth[2]) / truth[3])^2 / 2), X)
    _, peak = fitted(:(c1 * exp(-0.5 * ((x1 - c2) / c3)^2.0)), X, y)
    @test values_of(peak) ./ truth ≈ ones(3)
    truth = [height, (0.1 + rand(rng)) / width]
    _, wave = fitted(:(c1 * sin(c2 * x1)), X, truth[1] .* sin.(truth[2] .* X[:, 1]))
    @test values_of(wave) ./ truth ≈ ones(2)
end

@testset "a named constant varies by level" begin
    X = [uniform(60, (0.1, 9)) repeat(1:3, 20)]
    y = targets((x, level) -> 7.3x / ((1.1, 2.4, 0.6)[Int(level)] + x), X)
    _, curve = fitted(:(c1 * x1 / (c2[x2] + x1)), X, y; levels=[0, 3])
    @test values_on(language, curve, X) ≈ y && values_of(curve)[1] ≈ 7.3
end

@testset "a named constant has one unit, and a literal takes one only where it must" begin
    units = Units([dimension(0, 1)], dimension(1, 0), false)
    @test constant_units(units, language, formula(:(c1 * x1 / 2.0)))[1] == [[-1, 1]]
    tied = formula(:(c1 * (x1 + 273.0) / (x1 + c2) * exp(x1 / c2)))
    @test constant_units(units, language, tied)[1] == [[0, 1], [1, 0]]
end

@testset "formulas are compared with a found equation on one scale" begin
    X = uniform(40, (0.1, 9))
    problem = regression(X, targets(x -> 7.3x / (1.7 + x), X) + 0.05randn(Xoshiro(0), 40); language)
    rivals = formula.([:(c1 * x1 / (c2 + x1)), :(c1 * x1^c2), :(c1 * x1 / (c2 + x1) + c3)])
    (; guesses) = compare(problem, [tree(language, :(7.1 * x1 / (x1 + 1.6)))], rivals; seed=0, deadline=NO_DEADLINE)
    found, same, wrong, larger = (description_length(problem, guess.tree, guess.loss, false) for guess in guesses)
    @test abs(found - same) < 0.5 && same + 2 < larger < wrong
end

end
