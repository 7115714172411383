@isdefined(Support) || include("support/Support.jl")

module InferenceTests

using Random, Test, ..Support
using LinearAlgebra: Diagonal, diag, qr
using LawSearch.Inference: SHAPE_COST, absorb_rows!, assess, has_pole

const language = language_of("+ - * / ^", "square sqrt exp log tan abs")

assessed(problem, expression, exact=false) = assess(problem, tree(problem, expression), exact)

"The textbook solution and standard errors of weighted least squares."
function textbook(A, y, weights=ones(length(y)))
    B, b = sqrt.(weights) .* A, sqrt.(weights) .* y
    best = B \ b
    return best, sqrt.(real.(diag(inv(B'B))) .* sum(abs2, b - B * best) / (length(y) - size(A, 2)))
end

function noisy_line(rows; range=(1, 5))
    X = uniform(rows, range)
    return X, [X ones(rows)], 1.7 .* X[:, 1] .+ 0.6 .+ 0.1 .* randn(Xoshiro(1), rows)
end

@testset "a triangle that takes rows in blocks is that of QR" begin
    A, R = randn(Xoshiro(0), 30, 4), zeros(4, 4)
    foreach(rows -> absorb_rows!(R, vec(A[rows, :]), length(rows)), (1:2, 3:19, 20:30))
    @test abs.(R) ≈ abs.(qr(A).R)
end

@testset "standard errors of a line on $rows rows" for rows in (8, 200, 12_345)
    X, A, y = noisy_line(rows)
    weights = 0.2 .+ rand(Xoshiro(2), rows)
    uneven = y .+ (y .- A * [1.7, 0.6]) .* (1 ./ sqrt.(weights) .- 1)
    for (y, weights) in Any[(y, nothing), (uneven, weights)],
        problem in (regression(X, y; language, weights), template(identity, X, y; language, weights))

        best, errors = textbook(A, y, something(weights, ones(rows)))
        found = assessed(problem, :(1.7 * x1 + 0.6))
        @test found.best_fits ≈ best rtol = 1e-6
        @test found.standard_errors ≈ errors rtol = 1e-5
        @test (found.rows, found.degrees_of_freedom) == (rows, rows - 2)
        @test !found.uneven_noise && !found.exact && !found.singular
    end
end

@testset "masked rows count for nothing" begin
    X, A, y = noisy_line(60)
    found = assessed(regression(X, [y[1:40]; fill(1e3, 20)]; weights=[fill(7.0, 40); zeros(20)]), :(1.7 * x1 + 0.6))
    @test found.rows == 40 && found.standard_errors ≈ textbook(A[1:40, :], y[1:40])[2]
end

@testset "errors of a curve are those of its tangent at the best fit" begin
    X = uniform(150, (0, 2))
    y = 2.7 .* exp.(-0.8 .* X[:, 1]) .+ 0.02 .* randn(Xoshiro(3), 150)
    found = assessed(regression(X, y), :(2.7 * exp(-0.8 * x1)))
    a, b = found.best_fits
    curve = exp.(b .* X[:, 1])
    step, errors = textbook([curve a .* X .* curve], y - a .* curve)
    @test all(abs.(step) .< 1e-4 .* errors)
    @test found.standard_errors ≈ errors rtol = 1e-4
end

@testset "noise that grows with the prediction gets the sandwich" begin
    X = reshape(exp10.(range(0, 2; length=2000)), :, 1)
    A, truth = [X ones(2000)], 1.7 .* X[:, 1] .+ 0.6
    problem = regression(X, truth .* (1 .+ 0.01 .* randn(Xoshiro(4), 2000)))
    found = assessed(problem, :(1.7 * x1 + 0.6))
    sandwich = inv(A'A) * (A' * Diagonal((0.01 .* truth) .^ 2) * A) * inv(A'A)
    @test found.uneven_noise
    @test all(isapprox.(found.standard_errors, sqrt.(diag(sandwich)); rtol=0.06))
    # A plain fit may miss the offset by this much, which the small rows would count against the law.
    @test assessed(problem, :(1.7 * x1 + 0.63)).description_length ≈ found.description_length atol = 5
end

@testset "redundant constants have no bound, and leave the others theirs" begin
    X, A, y = noisy_line(12)
    found = assessed(regression(X, y), :(1.3 * x1 * 1.31 + 0.6))
    @test found.standard_errors[1:2] == [Inf, Inf]
    @test found.degrees_of_freedom == 10
    @test found.standard_errors[3] ≈ textbook(A, y)[2][2]
end

@testset "an exponent that cannot vary has no error" begin
    X, _, y = noisy_line(50; range=(-2, 2))
    found = assessed(regression(X, y; language), :(0.5 * x1^3.0))
    @test isnan(found.standard_errors[2]) && found.degrees_of_freedom == 49
    @test found.standard_errors[1] ≈ textbook(X .^ 3, y)[2][1]
end

@testset "complex constants" begin
    rng = Xoshiro(5)
    X = randn(rng, ComplexF64, 80, 1)
    y = (1.5 - 0.7im) .* X[:, 1] .+ 0.3im .+ 0.05 .* randn(rng, ComplexF64, 80)
    problem = regression(X, y; language=language_of("+ *", ""; type=ComplexF64))
    found, (best, errors) = assessed(problem, :($(1.5 - 0.7im) * x1 + $(0.3im))), textbook([X ones(80)], y)
    @test found.best_fits ≈ best rtol = 1e-6
    @test found.standard_errors ≈ errors rtol = 1e-5
end

@testset "description length" begin
    X, A, y = noisy_line(200)
    problem = regression(X, y; language)
    noise, spread = sqrt(sum(abs2, y - A * [1.7, 0.6]) / 200), sqrt(sum(abs2, y .- sum(y) / 200) / 200)
    steps = [1.7, 0.6] .* sqrt.(diag(A'A)) ./ (√12 * noise)
    by_hand = 5log(11 + 1 + 1) + sum(log.(2 .* steps)) + 200log(noise / spread)
    @test assessed(problem, :(1.7 * x1 + 0.6)).description_length ≈ by_hand
    @test assessed(regression(X, 1e6y; language), :(1.7e6 * x1 + 0.6e6)).description_length ≈ by_hand
    @test assessed(problem, :(log(x1 - 3.0))) === nothing
    clean = regression(X, A * [1.7, 0.6]; language)
    exact, inexact = assessed(clean, :(1.7 * x1 + 0.6), true), assessed(clean, :(1.7 * x1 + 0.6000000001))
    @test exact.exact && exact.description_length < inexact.description_length
    @test all(<(1e-13), exact.standard_errors)
end

@testset "a whole exponent costs its own size, and heavy tails are sent as Laplace's" begin
    X, rng = uniform(2000, (1, 2)), Xoshiro(7)
    errors = 0.1 .* (randexp(rng, 2000) - randexp(rng, 2000))
    y = X[:, 1] .^ 3 + errors
    noise, spread = sqrt(2ℯ / π) * sum(abs, errors) / 2000, sqrt(sum(abs2, y .- sum(y) / 2000) / 2000)
    by_hand = 3log(11 + 1 + 1) + log(2 * 3) + SHAPE_COST + 2000log(noise / spread)
    @test assessed(regression(X, y; language), :(x1^3.0)).description_length ≈ by_hand
end

@testset "printed digits keep the fit, and are few" begin
    X, A, _ = noisy_line(200)
    for size in (1e-1, 1e-4, 1e-8)
        y = A * [√3, 1 / √2] .+ size .* randn(Xoshiro(6), 200)
        best = A \ y
        (; digits) = assessed(regression(X, y), :($(best[1]) * x1 + $(best[2])))
        @test sum(abs2, A * round.(best; sigdigits=digits) - y) < 1.25sum(abs2, A * best - y)
        @test digits <= 3 - log10(size)
    end
    @test assessed(regression(X, 1.75 .* X[:, 1]), :(1.75 * x1), true).digits == 3
    @test assessed(regression(X, √3 .* X[:, 1]), :($(√3) * x1), true).digits >= 7
end

@testset "poles between the rows" begin
    X = uniform(400, (0.5, 3))
    X = [X X .+ 0.1 .+ 0.1 .* rand(Xoshiro(1), 400) 2.0 .* (X .> 1) .- 1]
    problem = regression(X, X[:, 1]; language)
    for expression in (
        :(1.0 / square(x1 - 1.7)), :(x1 + 1e-9 / square(x1 - 1.7)), :(x1 + 1e-9 * (x1 - 1.7)^-2.0),
        :(x1 + 1e-9 * tan(x1)), :(log(abs(x1 - 1.7))), :(x1 + 1e-9 / (x2 * abs(x1 - 1.7))),
    )
        @test has_pole(problem, tree(language, expression))
    end
    # The ranges of the first two columns overlap, but the second is always the greater.
    for expression in (
        :(1.0 / (x1 - 0.2)), :(1.0 / (x2 - x1)), :(tan(0.4 * x1)), :((x1 - 1.7)^2.0), :(sqrt(abs(x3) - 1)),
    )
        @test !has_pole(problem, tree(language, expression))
    end
    gapped = reshape([range(0, 1; length=50); range(2, 3; length=50)], :, 1)
    for problem in (regression(gapped, gapped[:, 1]; language), template(identity, gapped, gapped[:, 1]; language))
        @test has_pole(problem, tree(language, :(sqrt(square(x1 - 1.5) - 0.2))))
        @test has_pole(problem, tree(language, :(1.0 / (square(x1 - 1.5) + 0.001))))
        @test !has_pole(problem, tree(language, :(1.0 / (square(x1 - 1.5) + 1.0))))
    end
end

end
