@isdefined(Support) || include("support/Support.jl")

module LawsTests

using Random, Test, ..Support
using LawSearch: Dataset, Operator, Problem, Rules, evaluate, front, new_search, step!
using LawSearch.Problems: obeys_rules
using LawSearch.Jobs: ITERATION_WORK

"Search, and compare the most accurate equation with the law on fresh rows."
function test_recovery(law, size, ranges...; language=language_of(), rows=300, weights=nothing, options...)
    @nospecialize
    X, fresh = uniform(rows, ranges...), uniform(100, ranges...; seed=1)
    best = last(front(searched(Problem(language, Dataset(X, targets(law, X), weights); options...))))
    @test first(evaluate(language, best.tree, fresh)) ≈ targets(law, fresh) rtol = 1e-9
    @test best.complexity <= size
end

@testset "kinds of law" begin
    test_recovery((m, n, r) -> 6.7e-11m * n / r^2, 8, (1e23, 1e25), (1e20, 1e22), (1e7, 1e9))
    test_recovery((a, b) -> 1.9a^0.63 / b, 9, (1, 9), (1, 9))
    test_recovery(x -> (x + 0.7) / (x^2 + 2.9), 8, (-4, 4))
    test_recovery((t, a) -> a * sin(17.3t) + 0.4t, 10, (0, 5), (-1, 1))
    test_recovery((a, b, rest...) -> a * exp(-0.8b), 6, fill((-2, 2), 40)...)
end

@testset "other operators, weights and losses" begin
    test_recovery((a, b) -> a * b + 3a * a + 1, 9, (-2, 2), (-2, 2); language=language_of("+ *", ""))
    test_recovery((a, b) -> 2.2a^1.7 + b, 7, (1, 4), (1, 4); language=language_of("+ - * ^", ""))
    test_recovery((a, b) -> max(1.5a, b + 0.3), 7, (-2, 2), (-2, 2); language=language_of("+ - * max", ""))
    bump = language_of("+ - *", ""; more=[Operator("bump", 1, x -> 1 / (1 + x^4))])
    test_recovery((a, b) -> b / (1 + (1.3a)^4), 6, (-2, 2), (1, 2); language=bump)
    test_recovery(x -> 2.5log(x + 1.5), 6, (0, 9); weights=rand(Xoshiro(0), 300))
    test_recovery(x -> 2.5log(x + 1.5), 6, (0, 9); loss=ABSOLUTE)
end

@testset "a robust loss sees past outliers" begin
    X, language = uniform(400, (1, 5), (1, 5)), language_of()
    y = 3 .* X[:, 1] ./ X[:, 2] .+ 50 .* (rand(Xoshiro(1), 400) .< 0.1)
    rows = front(searched(Problem(language, Dataset(X, y); loss=ABSOLUTE); steps=5))
    @test any(row -> isapprox(first(evaluate(language, row.tree, X)), 3 .* X[:, 1] ./ X[:, 2]; rtol=1e-3), rows)
end

@testset "chance earns no row" begin
    X = uniform(30, (1, 5))
    rows = front(searched(Problem(language_of(), Dataset(X, 2 .* X[:, 1] .+ 0.3 .* randn(Xoshiro(2), 30))); steps=5))
    @test last(rows).complexity <= 6
end

@testset "every row keeps the rules" begin
    language, X = language_of(), uniform(200, (1, 3), (1, 3))
    rules = Rules(; maxsize=12, maxdepth=5, argument_caps=Dict(7 => [1]), nesting_caps=[(4, 9, 0)])
    problem = Problem(language, Dataset(X, targets((a, b) -> exp(-a * b) + sin(a) / b, X)); rules)
    rows = front(searched(problem; steps=3))
    @test length(rows) > 3 && all(row -> obeys_rules(problem, row.tree), rows)
end

@testset "a formula with as many constants as rows is not shortened without end" begin
    X = uniform(12, (1, 3), (1, 3), (1, 3))
    search = new_search(Problem(language_of(), Dataset(X, randn(Xoshiro(0), 12)); rules=Rules(; maxsize=68)))
    foreach(_ -> step!(search), 1:4)
    # Work is counted, so a job that ran on would leave its island deep in debt.
    @test maximum(island -> island.seeker.debt, search.islands) < ITERATION_WORK
end

@testset "a faint linear effect is not written as a ratio" begin
    X = uniform(200, (1, 5), (1, 5))
    for seed in 1:4
        y = 2 .+ 3.3e-6 .* X[:, 1] .* X[:, 2] .+ 1e-7 .* randn(Xoshiro(seed), 200)
        language = language_of("+ - * /", "sin")
        found = first(filter(row -> row.loss < 2e-14, front(searched(Problem(language, Dataset(X, y)); steps=4))))
        corners = first(evaluate(language, found.tree, [0.0 0.0; 1e3 1e3]))
        @test corners ≈ [2.0, 5.3] rtol = 0.01
    end
end

@testset "a term that only the small rows show is found" begin
    for (law, x) in Any[(x -> x^4 + 3 / x) => exp10.(range(-2, 5; length=300)), (x -> exp(x) + x) => range(0, 100, 300)]
        X, language = reshape(collect(x), :, 1), language_of()
        best = front(searched(regression(X, targets(law, X); language)))[end]
        @test all(isapprox.(values_on(language, best.tree, X), targets(law, X); rtol=1e-9))
    end
end

end
