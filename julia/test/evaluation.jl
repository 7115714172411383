@testset "random trees agree with a recursive evaluator" begin
    rng = Xoshiro(3)
    language = language_of("+ - * / max", "neg square cube sqrt inv exp log tanh asin"; more=[builtin("fma", 3)])
    for rows in (1, 37, 1100), _ in 1:40
        X, candidate = randn(rng, rows, 3), random_tree(rng, language, 3, 4)
        expected = [reference(language, candidate, row) for row in eachrow(X)]
        values, valid = evaluate(language, candidate, X)
        @test all(isapprox.(values, expected; rtol=1e-8, atol=1e-10, nans=true))
        @test valid == all(isfinite, expected)
    end
end

@testset "an invalid node spoils its row" begin
    language = language_of("/ greater", "exp tanh")
    for expression in (:(1.0 / (1.0 / x1)), :(tanh(1.0 / x1)), :(greater(x1 / x1, 0.0)), :(exp(-1.0 / x1)))
        @test isnan.(first(evaluate(language, tree(language, expression), [0.0; 1.0;;]))) == [true, false]
    end
end

@testset "any type, and operators that throw" begin
    language = Language(Domain(; type=String), [Operator("join", 2, *), Operator("head", 1, s -> s[1:1])])
    candidate = tree(language, :(join(head(x1), x2)))
    @test evaluate(language, candidate, ["ab" "c"; "de" "f"]) == (["ac", "df"], true)
    @test !last(evaluate(language, candidate, ["" "c"]))
    @test language.failures["head"] isa BoundsError
end

@testset "losses" begin
    language, X, rng = language_of(), uniform(700, (1, 2)), Xoshiro(4)
    y, weights, candidate = randn(rng, 700), rand(rng, 700), tree(language, :(sqrt(x1)))
    errors = sqrt.(X[:, 1]) - y
    loss(data, kind; bound=Inf, nonnegative=true) =
        L.score(L.Scorer(language, data, kind, nonnegative), candidate, bound)
    @test loss(Dataset(X, y), SquaredError()) ≈ sum(abs2, errors) / 700
    @test loss(Dataset(X, y, weights), SquaredError()) ≈ sum(weights .* errors .^ 2) / sum(weights)
    absolute = Elementwise((p, t, w) -> w * abs(p - t))
    @test loss(Dataset(X, y, weights), absolute) ≈ sum(weights .* abs.(errors)) / sum(weights)
    @test loss(Dataset(X, y), SquaredError(); bound=0.01) == Inf
    @test loss(Dataset(X, y), Elementwise(-); bound=0.01, nonnegative=false) ≈ sum(errors) / 700
    @test loss(Dataset(-X, y), Elementwise((p, t) -> p > t)) == Inf
end
