@isdefined(Support) || include("support/Support.jl")

module ProblemsTests

using Random, Test, ..Support
using LawSearch.Expressions: BUILTIN_OPERATORS, Language, Operator, numbers
using LawSearch.Losses: Discrepancy, LinkedLoss, SquaredError
using LawSearch.Problems: Dataset, Rules, SamplePlan, Scorer, Units, cap_excess, classified
using LawSearch.Problems: complexity, constant_units, dimension_of, hidden_error, is_consistent
using LawSearch.Problems: is_exact_on_table, is_sampled, is_well_formed, is_within_rounding, mean_target, random_rows
using LawSearch.Problems: replanned, row_count, score, shuffled_rows, subsample, table_floor, total_weight, wrong_rows

language = language_of("+ - * / ^", "sqrt exp sin")
allows(rules, expression) = is_well_formed(rules, language, tree(language, expression))

@testset "complexity" begin
    candidate = tree(language, :(x1 * 2.0 + exp(x2)))
    @test complexity(Rules(), candidate) == 6
    weighted = Rules(;
        operator_complexity=[1, 1, 2, 1, 1, 1, 3.4, 1], variable_complexity=[1, 5], constant_complexity=0.5,
    )
    @test complexity(weighted, candidate) == 13
end

@testset "depth, arguments and nesting" begin
    @test allows(Rules(; maxdepth=3), :(exp(x1 + x2)))
    @test !allows(Rules(; maxdepth=3), :(exp(x1 + sin(x2))))
    capped = Rules(; argument_caps=Dict(5 => [-1, 1]))
    @test allows(capped, :((x1 + x2)^2.0))
    @test !allows(capped, :(x1^sin(x2)))
    nested = Rules(; nesting_caps=[(8, 7, 1)])
    @test allows(nested, :(sin(exp(x1) + exp(x2))))
    @test !allows(nested, :(sin(exp(x1 + exp(x2)))))
end

@testset "units" begin
    speed(pure) = Rules(; units=Units([dimension(1, 0), dimension(0, 1)], dimension(1, -1), pure))
    for expression in (:(x1 / x2), :(sqrt(x1^2.0 / (x2 * x2))), :(x1 / x2 * sin(x1 / x1)))
        @test allows(speed(true), expression)
    end
    for expression in (:(2.0 * x1), :(x1 / x2 + 1.0), :(x1 / x2 * exp(0.5 * x2)))
        @test allows(speed(false), expression)
        @test !allows(speed(true), expression)
    end
    for expression in (:x1, :(2.0 * (x1 + x2)), :(2.0 * exp(x1)), :(2.0 * x1^x2))
        @test !allows(speed(false), expression)
    end
end

@testset "by how much a tree passes its caps" begin
    rules = Rules(; maxdepth=3, argument_caps=Dict(5 => [-1, 1]), nesting_caps=[(8, 8, 0)])
    @test cap_excess(rules, tree(language, :(x1^sin(sin(x2))))) == 1 + 2 + 1
end

@testset "a constant has one unit, however often a body uses it" begin
    own = language_of("+ * /", ""; more=[Operator("f", 1, identity), Operator("g", 1, identity)])
    builtins = Language(numbers(Float64), BUILTIN_OPERATORS)
    bodies = Dict(4 => tree(builtins, :(x1 + x1 * x1)), 5 => tree(builtins, :(2.0 * x1 * x1)))
    units = Units([dimension(1, 0), dimension(0, 1)], dimension(1, 0), false, bodies)
    for (expression, expected) in Any[
        :(f(2.0)) => false, :(f(2.0 * x1)) => false, :(f(x1)) => false, :(g(x1)) => false,
        :(x1 * f(2.0 * x2)) => true, :(3.0 * f(2.0 * x1)) => true, :(g(2.0 * x2)) => true, :(g(x1) / x1) => true,
    ]
        @test is_consistent(units, own, tree(own, expression)) == expected
    end
    @test dimension_of(units, own, tree(own, :(x2 * f(2.0 * x1)))) == dimension(0, 1)
    @test dimension_of(units, own, tree(own, :(2.0 * x1))) === nothing
end

@testset "each kind of operator keeps its rule for units" begin
    builtins = Language(numbers(Float64), BUILTIN_OPERATORS)
    units = Units([dimension(1, 0), dimension(0, 1)], nothing, true)
    for (expression, expected) in Any[
        :(max(x1, x1)) => (1, 0), :(max(x1, x2)) => nothing, :(greater(x1, x1)) => (0, 0), :(less(x1, x2)) => nothing,
        :(sign(x1)) => (0, 0), :(cond(x1, x2)) => (0, 1), :(cube(x1) * inv(x2)) => (3, -1), :(x2^1.5) => (0, 1.5),
        :(fma(x1, x2, x1 * x2)) => (1, 1), :(fma(x1, x2, x1)) => nothing, :(log(x1)) => nothing,
    ]
        found = dimension_of(units, builtins, tree(builtins, expression))
        @test found == (expected === nothing ? nothing : dimension(expected...))
    end
end

@testset "the units of constants, as powers of the columns' and the target's" begin
    units = Units([dimension(1, 0), dimension(0, 1)], dimension(1, -1), false)
    units_in(expression) = constant_units(units, language, tree(language, expression))
    @test units_in(:(2.0 * x1 * exp(0.5 * x2) + 3.0)) == ([[-1, 0, 1], [0, -1, 0], [0, 0, 1]], [])
    @test units_in(:(2.0 * (x1 / 4.0)^1.37))[1] ≈ [[0, 0, 1], [1, 0, 0], [0, 0, 0]]
    @test only(units_in(:(x1 / x2))[2]) in ([1, -1, -1], [-1, 1, 1])
end

@testset "scores" begin
    X, rng = uniform(700, (1, 2)), Xoshiro(4)
    y, weights, candidate = randn(rng, 700), rand(rng, 700), tree(language, :(sqrt(x1)))
    errors = sqrt.(X[:, 1]) - y
    loss(data, kind; bound=Inf, nonnegative=true) = score(Scorer(language, data, kind, nonnegative), candidate, bound)
    @test loss(Dataset(X, y), SquaredError()) ≈ sum(abs2, errors) / 700
    @test loss(Dataset(X, y, weights), SquaredError()) ≈ sum(weights .* errors .^ 2) / sum(weights)
    @test loss(Dataset(X, y, weights), ABSOLUTE) ≈ sum(weights .* abs.(errors)) / sum(weights)
    @test loss(Dataset(X, y), SquaredError(); bound=0.01) == Inf
    @test loss(Dataset(X, y), SquaredError(); bound=1.001sum(abs2, errors) / 700) ≈ sum(abs2, errors) / 700
    @test loss(Dataset(X, y), LinkedLoss(-); bound=0.01, nonnegative=false) ≈ sum(errors) / 700
    @test loss(Dataset(-X, y), LinkedLoss(>)) == Inf
end

poisson(rate, count) = rate - count * log(rate)

@testset "a user's loss is classified by trying it, and gets its floor" begin
    X, reals = uniform(60, (1, 5)), numbers(Float64)
    counts, labels = floor.(X[:, 1]) .- 1, sign.(X[:, 1] .- 3)
    @test classified(absolute_error, reals, Dataset(X, counts)) isa Discrepancy
    @test classified(poisson, reals, Dataset(X, counts)) isa Discrepancy
    margin = classified((p, y) -> log1p(exp(-p * y)), reals, Dataset(X, labels))
    @test margin isa LinkedLoss
    @test regression(X, labels; loss=margin).floor.rounding == 0
    @test regression(X, labels; loss=margin, nonnegative=false).floor.perfect == -Inf
    likelihood = regression(X, counts; loss=Discrepancy(poisson), nonnegative=false).floor
    @test likelihood.perfect ≈ sum(y -> y == 0 ? 0.0 : y - y * log(y), counts) / 60
    @test 0 < likelihood.rounding < 1e-12
    y = X[:, 1]
    @test regression(X, y).floor.rounding ≈ 1e-26 * sum(abs2, y) / 60
    for loss in Any[ABSOLUTE, black_box(errors -> sum(abs, errors) / 60, language)]
        @test regression(X, y; language, loss).floor.rounding ≈ 1e-13 * sum(y) / 60 rtol = 0.01
    end
    @test regression(X, y; loss=Discrepancy(!=)).floor.rounding == 0
    never_zero = regression(X, y; language, loss=black_box(errors -> sum(abs, errors) + 1, language))
    @test never_zero.floor.perfect == 0 && !never_zero.floor.fits_noise
    @test !is_within_rounding(never_zero, 1e-6)
end

@testset "a subsample estimates the table" begin
    rng, rows = Xoshiro(0), 2000
    y = collect(1.0:rows)
    required, favoured = collect(1991:2000), collect(1901:1950)
    for weights in (nothing, y .^ 3 .* (y .% 3 .> 0)), extra in ((;), (; required, favoured))
        data = Dataset(reshape(y, :, 1), y, weights)
        samples = [subsample(rng, data, 100; extra...) for _ in 1:400]
        @test sum(mean_target, samples) / 400 ≈ mean_target(data) rtol = 0.01
        @test sum(total_weight, samples) / sum(row_count, samples) ≈ total_weight(data) / rows rtol = 0.03
        @test 90 < sum(row_count, samples) / 400 < 115
        @test all(sample -> allunique(sample.y) && sample.y == sample.source_rows == sample.columns[1], samples)
        if isempty(extra)
            weights === nothing || @test all(sample -> all(>(0), sample.weights), samples)
        else
            @test all(sample -> required ⊆ sample.source_rows, samples)
            @test sum(sample -> count(in(favoured), sample.source_rows), samples) / 400 > 15
        end
    end
    # A row that is certain to be drawn stands for no other.
    lopsided = Dataset(reshape(y, :, 1), y, [rows; ones(rows - 1)])
    @test sum(_ -> mean_target(subsample(rng, lopsided, 100)), 1:200) / 200 ≈ mean_target(lopsided) rtol = 0.03
    masked = Dataset(reshape(y, :, 1), y, 2.0 .* (y .<= 20))
    kept = subsample(rng, masked, 50; reweight=false, required)
    @test [1:20; required] ⊆ kept.source_rows && kept.weights == masked.weights[kept.source_rows]
    @test sort(shuffled_rows(rng, masked)) == 1:20
    @test all(n -> length(unique(random_rows(rng, 100, n))) == min(n, 100), [1, 50, 51, 100, 300])
end

@testset "the ranking rows of a large table" begin
    X = uniform(12_000, (1, 2), (1, 2))
    X[:, 2] .= 1
    X[777, 2] = 2
    X[778, 2] = 3
    problem = regression(X, X[:, 1]; parameters=3)
    @test is_sampled(problem) && row_count(problem.ranking_data) < 6000
    @test [argmin(X[:, 1]), argmax(X[:, 1]), 777, 778] ⊆ problem.ranking_data.source_rows
    @test 1:40 ⊆ replanned(problem, SamplePlan(500, collect(1:40))).ranking_data.source_rows
    @test !is_sampled(replanned(problem, SamplePlan(typemax(Int), Int[])))
    @test table_floor(problem).rounding ≈ 1e-26 * sum(abs2, X[:, 1]) / 12_000
    masked = regression(X, X[:, 1]; weights=Float64.(1:12_000 .<= 30))
    @test !is_sampled(masked) && masked.data.y == X[1:30, 1]
end

"Whether the tree's loss is within rounding, and whether it is exact, on targets computed apart in BigFloat."
function exactness(law, expression, x; type=Float64)
    own = language_of("+ - * /", "square exp sin cos log"; type)
    X = reshape(type.(x), :, 1)
    problem = regression(X, type[law(big(value)) for value in X[:, 1]]; language=own)
    loss = score(Scorer(problem), tree(own, expression))
    return is_within_rounding(problem, loss), is_exact_on_table(problem, tree(own, expression), loss)
end

@testset "exact means exact at each row's own scale" begin
    wide, long = exp10.(range(-2, 5; length=300)), collect(range(0, 100; length=300))
    @test exactness(x -> x^4 + 3 / x, :(square(square(x1))), wide) == (true, false)
    @test exactness(x -> x^4 + 3 / x, :(square(square(x1)) + 3.001 / x1), wide) == (true, false)
    @test exactness(x -> x^4 + 3 / x, :(square(square(x1)) + 3.0 / x1), wide) == (true, true)
    @test exactness(x -> exp(x) + x, :(exp(x1)), long) == (true, false)
    @test exactness(x -> exp(x) + x, :(exp(x1) + x1), long) == (true, true)
    @test exactness(x -> exp(x) + x, :(exp(x1)), long ./ 3; type=Float32) == (true, false)
    @test exactness(x -> exp(x) + x, :(exp(x1) + x1), long ./ 3; type=Float32) == (true, true)
    @test exactness(x -> 2x, :(2.000001 * x1), long) == (false, false)
end

@testset "rounding at a root is no error, in $type" for type in (Float64, Float32)
    near(root) = [root; root .+ exp10.(-9:0.5:0); range(-3, 9; length=100)]
    @test exactness(x -> (x - 1)^2, :(x1 * x1 - 2.0 * x1 + 1.0), near(1.0); type) == (true, true)
    @test exactness(x -> 1 - cos(x), :(1.0 - cos(x1)), near(0.0); type) == (true, true)
    @test exactness(x -> log(x^2), :(log(x1 * x1)), near(1.0); type) == (true, true)
    @test exactness(x -> x^2 - 2, :(x1 * x1 - 2.0), near(√2); type) == (true, true)
    @test exactness(x -> sin(3x), :(sin(3.0 * x1)), filter(x -> abs(x) < 2, near(π / 3)); type) == (true, true)
    @test exactness(x -> x / 10 - big(3) / 10, :(0.1 * x1 - 0.3), near(3.0); type) == (true, true)
end

@testset "terms may cancel in a tree that has no constant" begin
    x = [1 .+ exp10.(-15:0.5:-1); range(0, 2; length=100)]
    @test exactness(x -> exp(x) - exp(x^2), :(exp(x1) - exp(x1 * x1)), x) == (true, true)
end

@testset "a loss that is blind to an offset has its own idea of exact" begin
    X = uniform(50, (1, 2))
    loss = black_box(errors -> sum(abs2, errors .- sum(errors) / 50), language)
    problem = regression(X, X[:, 1] .+ 5; language, loss)
    @test problem.floor.rounding > 0
    @test is_exact_on_table(problem, tree(language, :x1), score(Scorer(problem), tree(language, :x1)))
end

@testset "the wrong rows are the small ones" begin
    x = [1e-3, 1e6, 2e-3, 2e6]
    problem = regression(reshape(x, :, 1), x .^ 4 .+ x)
    @test wrong_rows(problem, tree(problem, :(square(square(x1)))), problem.data)[1] == [1, 3]
    @test hidden_error(problem, tree(problem, :(square(square(x1))))) ≈ 0.5
end

end
