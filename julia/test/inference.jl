@isdefined(Support) || include("support/Support.jl")

module InferenceTests

using Random, Test, ..Support
using LinearAlgebra: Diagonal, diag, qr
using LawSearch.Inference: NO_POLE, SHOWN_POLE, UNSHOWN_POLE, absorb_rows!, assess, poles_of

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
        @test found.errors.best_fits ≈ best rtol = 1e-6
        @test found.errors.standard_errors ≈ errors rtol = 1e-5
        @test (found.rows, found.errors.degrees_of_freedom) == (rows, rows - 2)
        @test !found.uneven_noise && !found.exact && !found.singular
    end
end

@testset "masked rows count for nothing" begin
    X, A, y = noisy_line(60)
    found = assessed(regression(X, [y[1:40]; fill(1e3, 20)]; weights=[fill(7.0, 40); zeros(20)]), :(1.7 * x1 + 0.6))
    @test found.rows == 40 && found.errors.standard_errors ≈ textbook(A[1:40, :], y[1:40])[2]
end

@testset "errors of a curve are those of its tangent at the best fit" begin
    X = uniform(150, (0, 2))
    y = 2.7 .* exp.(-0.8 .* X[:, 1]) .+ 0.02 .* randn(Xoshiro(3), 150)
    found = assessed(regression(X, y), :(2.7 * exp(-0.8 * x1)))
    a, b = found.errors.best_fits
    curve = exp.(b .* X[:, 1])
    step, errors = textbook([curve a .* X .* curve], y - a .* curve)
    @test all(abs.(step) .< 1e-4 .* errors)
    @test found.errors.standard_errors ≈ errors rtol = 1e-4
end

@testset "noise that grows with the prediction gets the sandwich" begin
    X = reshape(exp10.(range(0, 2; length=2000)), :, 1)
    A, truth = [X ones(2000)], 1.7 .* X[:, 1] .+ 0.6
    problem = regression(X, truth .* (1 .+ 0.01 .* randn(Xoshiro(4), 2000)))
    found = assessed(problem, :(1.7 * x1 + 0.6))
    sandwich = inv(A'A) * (A' * Diagonal((0.01 .* truth) .^ 2) * A) * inv(A'A)
    @test found.uneven_noise
    @test all(isapprox.(found.errors.standard_errors, sqrt.(diag(sandwich)); rtol=0.06))
end

@testset "redundant constants have no bound, and leave the others theirs" begin
    X, A, y = noisy_line(12)
    found = assessed(regression(X, y), :(1.3 * x1 * 1.31 + 0.6))
    @test found.errors.standard_errors[1:2] == [Inf, Inf]
    @test found.errors.degrees_of_freedom == 10
    @test found.errors.standard_errors[3] ≈ textbook(A, y)[2][2]
end

@testset "an exponent that cannot vary has no error" begin
    X, _, y = noisy_line(50; range=(-2, 2))
    found = assessed(regression(X, y; language), :(0.5 * x1^3.0))
    @test isnan(found.errors.standard_errors[2]) && found.errors.degrees_of_freedom == 49
    @test found.errors.standard_errors[1] ≈ textbook(X .^ 3, y)[2][1]
end

@testset "complex constants" begin
    rng = Xoshiro(5)
    X = randn(rng, ComplexF64, 80, 1)
    y = (1.5 - 0.7im) .* X[:, 1] .+ 0.3im .+ 0.05 .* randn(rng, ComplexF64, 80)
    problem = regression(X, y; language=language_of("+ *", ""; type=ComplexF64))
    found, (best, errors) = assessed(problem, :($(1.5 - 0.7im) * x1 + $(0.3im))), textbook([X ones(80)], y)
    @test found.errors.best_fits ≈ best rtol = 1e-6
    @test found.errors.standard_errors ≈ errors rtol = 1e-5
end

@testset "printed digits keep the fit, and are few" begin
    X, A, _ = noisy_line(200)
    for size in (1e-1, 1e-4, 1e-8)
        y = A * [√3, 1 / √2] .+ size .* randn(Xoshiro(6), 200)
        best = A \ y
        (; digits) = assessed(regression(X, y), :($(best[1]) * x1 + $(best[2])))
        printed = [round(x; sigdigits) for (x, sigdigits) in zip(best, digits)]
        @test sum(abs2, A * printed - y) < 1.01sum(abs2, A * best - y)
        @test maximum(digits) <= 4 - log10(size)
    end
    @test assessed(regression(X, 1.75 .* X[:, 1]), :(1.75 * x1), true).digits == [3]
    @test assessed(regression(X, √3 .* X[:, 1]), :($(√3) * x1), true).digits[1] >= 7
end

@testset "an exact fit has the errors of rounding, and an invalid one none" begin
    X, A, _ = noisy_line(200)
    clean = regression(X, A * [1.7, 0.6]; language)
    @test all(<(1e-13), assessed(clean, :(1.7 * x1 + 0.6), true).errors.standard_errors)
    @test assessed(clean, :(log(x1 - 3.0))) === nothing
end

has_pole(problem, candidate) = poles_of(problem, candidate) == UNSHOWN_POLE

@testset "a pole is shown by targets that grow toward it from both sides" begin
    X, pole = uniform(200, (1, 5)), tree(language, :(1.0 / (x1 - 3.1)))
    @test poles_of(regression(X, 1 ./ (X[:, 1] .- 3.1); language), pole) == SHOWN_POLE
    @test has_pole(regression(X, exp.(3 .* X[:, 1]); language), pole)
    @test poles_of(regression(X .+ 3, X[:, 1]; language), pole) == NO_POLE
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
