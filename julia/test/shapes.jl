@isdefined(Support) || include("support/Support.jl")

module ShapeTests

using Random, Test, ..Support
using LawSearch: BUILTIN_OPERATORS, Language, NO_DEADLINE, Operator, Rules, Tree, assess, conclude, numbers, objections
using LawSearch.Optimize: optimize_constants
using LawSearch.Problems: keeps_shape, shaped_loss
using LawSearch.Shapes: KnownShape, Requirement, doubtful_point, unprovable_operators

const UNARY = "neg square cube sqrt inv exp log sin cos tan tanh abs relu atan asin cosh erfc cbrt log1p"
const LANGUAGE = language_of("+ - * / ^ max min", UNARY)

box(ranges) = NTuple{2,Float64}[range for range in ranges]
rising(ranges...) = Requirement(1, 0, Inf, box(ranges))
falling(ranges...) = Requirement(1, -Inf, 0, box(ranges))
bounded(low, high, ranges...) = Requirement(0, low, high, box(ranges))
through(y, ranges...) = bounded(y, y, ranges...)

function shaped(X, y, requirements::Requirement...; language=LANGUAGE, bodies=Dict{Int,Tree}(), options...)
    @nospecialize
    return regression(X, y; language, rules=Rules(; shape=KnownShape(collect(requirements), bodies)), options...)
end

function asking(requirement::Requirement; language=LANGUAGE, bodies=Dict{Int,Tree}())
    T = language.domain.type
    return shaped(ones(T, 4, length(requirement.box)), ones(T, 4), requirement; language, bodies)
end

function is_proved(law, requirement; options...)
    problem = asking(requirement; options...)
    return keeps_shape(problem, tree(problem, law))
end

@testset "textbook laws are proved" begin
    hill, wide = :(x1^2.7 / (3.1 + x1^2.7)), (0, 1e4)
    for (law, requirement) in Any[
        (hill, rising(wide)), (hill, rising((1e-4, 1e4))), (hill, bounded(0, 1, wide)), (hill, through(0, (0, 0))),
        (:(1.7 * x1 / (0.3 + x1)), rising(wide)), (:(1.7 * x1 / (0.3 + x1)), bounded(0, 1.7, wide)),
        (:(1 / (1 + exp(2 - 3x1))), bounded(0, 1, (-50, 50))), (:(exp(x1) / (1 + exp(x1))), bounded(0, 1, (-50, 50))),
        (:(exp(1.3x1) / (2 + exp(1.3x1))), rising((-50, 50))), (:(1 - exp(-0.4 * x1^1.5)), rising(wide)),
        (:(x1 / sqrt(1 + square(x1))), rising((-100, 100))), (:(1 / sqrt(1 - square(x1))), rising((0, 0.999))),
        (:(x1 * x2 / (x1 + x2)), rising((1e-3, 1e3), (1e-3, 1e3))), (:(x1 / (x1 + x2)), bounded(0, 1, (1, 9), wide)),
        (:(cube(x2) / (exp(x2 / x1) - 1)), rising((0.1, 10), (0.1, 10))), (:(x2 * tanh(x1)), rising((-30, 30), wide)),
        (:(x1 - sin(x1)), rising((-20, 20))), (:(max(0, 2 - x1)), falling((-5, 5))), (:(sqrt(x1)), rising(wide)),
        (:((1 - exp(neg(x1))) / x1), falling((0.2, 50))), (:(x1 * x1 * x1 - x1 * x1 + x1), rising((-9, 9))),
        (:(3x2 - 1.5 * x1 * x2 + 1), through(1, (2, 2), (-5, 5))), (:(sqrt(1 - square(x1))), bounded(0, 1, (-1, 1))),
        (:(x1 * tanh(9.81x2 / x1)), rising((5, 70), (0.1, 12))),
        (:(x1 / (1 - exp(-1x1 * x2))), rising((0.005, 0.2), (2, 36))),
        (:(sqrt(x1 * x1 + 4x1 * x2) - x1), rising((5e-6, 1e-3), (5e-5, 1e-2))),
    ]
        @test (law, is_proved(law, requirement)) == (law, true)
    end
    single = language_of("+ * / ^", "exp"; type=Float32)
    @test all(r -> is_proved(hill, r; language=single), [rising(wide), bounded(0, 1, wide)])
    @test !is_proved(:(1 / (1 + exp(x1))), bounded(0, 1, (0, 100)); language=single)
end

@testset "what slips between the probes is not proved" begin
    for (law, requirement) in Any[
        (:(x1 + 1e-3 * exp(-1e10 * square(x1 - 0.377))), rising((0, 1))),
        (:(2exp(-1e10 * square(x1 - 0.377))), bounded(0, 1, (0, 1))),
        (:(x1 - 1e-12 / (x1 - 0.377)), rising((0, 1))), (:(tan(x1)), rising((0, 3))),
        (:((x1 - 0.377) / (x1 - 0.377)), bounded(0, 2, (0, 1))),
        (:(x1 + 0 * sqrt(square(x1 - 0.377) - 1e-12)), rising((0, 1))),
        (:(x1 + exp(-1e10 * square(x2 - 0.377))), through(0, (0, 0), (0, 1))), (:(x1 + 1e-8), through(0, (0, 0))),
    ]
        @test (law, is_proved(law, requirement)) == (law, false)
    end
end

word(node) = node.arity > 0 ? LANGUAGE.operators[node.index].name : something(node.value, "x$(node.index)")
spelt(candidate) = join(word.(candidate), " ")

@testset "whatever is proved holds on dense samples" begin
    rng, proved, broken = Xoshiro(1), 0, Any[]
    for ranges in (((-2, 3), (0.5, 2)), ((0, 5), (-1, 1)), ((0.01, 30), (0, 4)))
        lines = [[x1, x2] for x1 in range(ranges[1]..., 101), x2 in range(ranges[2]..., 7)]
        X = permutedims(reduce(hcat, vec(lines)))
        requirements = (rising(ranges...), falling(ranges...), bounded(0, Inf, ranges...), bounded(-1, 1, ranges...))
        problems = asking.(requirements)
        for _ in 1:500
            candidate = random_tree(rng, LANGUAGE, 2, rand(rng, 2:4))
            values = reshape(values_on(LANGUAGE, candidate, X), size(lines))
            steps, rounding = diff(values; dims=1), 1e-12 * (1 + maximum(abs, values))
            holds = minimum.((steps, -steps, values, 1 .- abs.(values))) .>= -rounding
            for (problem, requirement, is_true) in zip(problems, requirements, holds)
                # Without the probes, which would hide a wrong proof.
                doubtful_point(problem, nothing, candidate, requirement, Dict{Int,Tree}()) === nothing || continue
                proved += 1
                is_true || push!(broken, "$(spelt(candidate)) for $requirement")
            end
        end
    end
    @test proved > 1000
    @test broken == []
end

@testset "an operator is proved through its body, or refused" begin
    own = [Operator("soft", 1, x -> x / (1 + x)), Operator("hidden", 1, x -> x), Operator("stairs", 1, floor)]
    language, built_ins = language_of("+ * mod", "exp"; more=own), Language(numbers(Float64), BUILTIN_OPERATORS)
    bodies = Dict(5 => tree(built_ins, :(x1 / (1 + x1))), 7 => tree(built_ins, :(floor(x1))))
    @test unprovable_operators(language, bodies) == ["mod", "hidden", "stairs"]
    @test is_proved(:(soft(2x1)), rising((0, 1e3)); language, bodies)
    @test !is_proved(:(soft(2x1)), rising((-3, 1)); language, bodies)
    @test !is_proved(:(hidden(x1)), rising((0, 1)); language, bodies)
end

const X = uniform(40, (0.5, 3))
const NOISE = 0.05 .* randn(Xoshiro(2), 40)

fitted(problem, law) = optimize_constants(job_of(problem), tree(problem, law))

@testset "a line through a known point has the constants and errors of the reduced model" begin
    x, y = X[:, 1] .- 1, 0.73 .* X[:, 1] .+ 0.41 .+ NOISE
    problem, slope = shaped(X, y, through(1.17, (1, 1))), x \ (y .- 1.17)
    line = fitted(problem, :(0.7x1 + 0.3))
    @test constants_of(line) ≈ [slope, 1.17 - slope] rtol = 2e-3
    @test sum(constants_of(line)) ≈ 1.17 atol = 1e-9
    expected = sqrt(sum(abs2, y .- 1.17 .- slope .* x) / 39 / x'x)
    @test assess(problem, line, false).errors.standard_errors ≈ [expected, expected] rtol = 0.03
end

@testset "a curve through a known point is the best of those" begin
    y = 2.9 .* exp.(-0.8 .* X[:, 1]) .+ NOISE
    curve = fitted(shaped(X, y, through(0.11, (4, 4))), :(1.1 * exp(-0.3x1)))
    best = argmin(k -> sum(abs2, 0.11 .* exp.(k .* (X[:, 1] .- 4)) .- y), -1:1e-4:0)
    @test constants_of(curve) ≈ [0.11exp(-4best), best] rtol = 2e-3
end

@testset "a fit that breaks a limit comes to rest just inside it" begin
    x, y = X[:, 1], 1.3 .* X[:, 1] .- 0.27 .* X[:, 1] .^ 2 .+ NOISE
    # With no slope at 3, the parabola is a multiple of this one.
    level = 6x - x .^ 2
    parabola = fitted(shaped(X, y, rising((0.5, 3))), :(1.1x1 - 0.3 * square(x1)))
    a, b = constants_of(parabola)
    @test a - 6b >= 0
    @test [a, b] ≈ [6, 1] .* (level \ y) rtol = 0.01
    @test 0.249 < only(constants_of(fitted(shaped(X, y, bounded(0, 1, (0, 4))), :(0.7x1)))) <= 0.25
end

@testset "a spelling with a hole at the edge gives way to one without" begin
    problem = shaped(X, X[:, 1] ./ (0.7 .+ X[:, 1]) .+ NOISE ./ 50, through(0, (0, 0)))
    @test values_on(LANGUAGE, fitted(problem, :(1 / (1 + 0.6 / x1))), hcat([0.0, 0.7])) ≈ [0, 0.5] atol = 1e-3
end

@testset "the search feels a breach by its size" begin
    problem = asking(bounded(0, 1, (0, 1)))
    felt(slope) = shaped_loss(problem.rules.shape, problem, freed(tree(problem, :(1x1))), [slope], 0.01)
    @test 0.01 == felt(0.9) < felt(1.1) < felt(1.2) < felt(100.0) == felt(NaN) == 0.02
end

@testset "the front keeps the shape, and the data object only to what is false" begin
    language, y = language_of("+ - * /", "exp"), 2 .* X[:, 1] ./ (0.7 .+ X[:, 1]) .+ NOISE ./ 5
    grid, truths = hcat(0:0.01:10), (bounded(0, 2.5, (0, 10)), through(0, (0, 0)))
    conclusion_under(requirements...) = conclude(searched(shaped(X, y, requirements...; language); steps=3))
    objected(conclusion) = objections(conclusion.problem.rules.shape, conclusion, NO_DEADLINE)
    conclusion = conclusion_under(rising((0, 10)), truths...)
    for member in conclusion.front
        values = values_on(language, member.tree, grid)
        @test all(diff(values) .>= -1e-12) && all(0 .<= values .<= 2.5) && values[1] < 2e-9
    end
    @test conclusion.front[end].loss < 1.1 * sum(abs2, NOISE ./ 5) / 40
    @test objected(conclusion) == []
    @test objected(conclusion_under(truths[1], falling((0.5, 3)))) == [2]
    @test objected(conclusion_under(bounded(0, 1, (0.5, 3)), through(5, (1, 1)))) == [1, 2]
end

end
