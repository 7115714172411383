@isdefined(Support) || include("support/Support.jl")

module LossesTests

using Random, Test, ..Support
using LawSearch.Losses: BatchLoss, Discrepancy, LinkedLoss, ReadsWeight, SquaredError, gradient_and_curvature, has_slope
using LawSearch.Losses: Bernoulli, LogError, Poisson, RelativeError, is_reweighable, saturated, value

poisson(rate, count) = rate - count * log(rate)
logistic(margin, label) = log1p(exp(-label * margin))
hinge(margin, label) = max(0.0, 1 - label * margin)
shifted(prediction, target, weight) = abs(prediction - target - weight)

@testset "values and weights" begin
    @test value(SquaredError(), 1.0f0, 4.0f0, 2.0) === 18.0
    @test value(SquaredError(), 1.0f30, 0.0f0) ≈ 1e60 rtol = 1e-6
    @test value(SquaredError(), 1.0 + 2im, 4.0 - 2im) == 25
    @test value(ABSOLUTE, 1.0, 4.0, 2.0) == 6
    @test value(Discrepancy(ReadsWeight(shifted)), 1.0, 4.0, 2.0) == 5
    @test is_reweighable(SquaredError()) && is_reweighable(ABSOLUTE)
    @test !is_reweighable(Discrepancy(ReadsWeight(shifted))) && !is_reweighable(BatchLoss(nothing))
end

@testset "the least that a row can cost" begin
    @test saturated(SquaredError(), 3.0, 2.0) == saturated(ABSOLUTE, 3.0, 2.0) == 0
    @test saturated(Discrepancy(poisson), 3.0, 2.0) ≈ 2 * (3 - 3log(3))
    @test saturated(Discrepancy(poisson), 0.0, 1.0) ≈ 0 atol = 1e-300
    @test isnan(saturated(LinkedLoss(logistic), 1.0, 1.0))
end

agrees(found, expected) = all(isapprox.(found, expected; rtol=1e-5))

@testset "gradient and curvature at $p" for p in (0.3, 1.7, 6.0)
    @test agrees(gradient_and_curvature(ABSOLUTE, p, 2.0, 3.0, 1e-9), (3sign(p - 2), 3 / abs(p - 2)))
    # Fisher's information for a rate is its inverse.
    @test agrees(gradient_and_curvature(Discrepancy(poisson), p, 2.0, 3.0, 1e-9), (3 * (1 - 2 / p), 3 / p))
    chance = 1 / (1 + exp(p))
    @test agrees(gradient_and_curvature(LinkedLoss(logistic), p, 1.0, 3.0, 0.0), (-3chance, 3chance * (1 - chance)))
    slope, curvature = gradient_and_curvature(LinkedLoss(hinge), p, -1.0, 1.0, 0.0)
    @test slope ≈ 1 && p < slope / curvature < 10 * (1 + p)
end

@testset "relative losses are near their deviances, and have their own slopes" begin
    @test value(LogError(), 2.0, 6.0) ≈ value(LogError(), -6.0, -2.0) ≈ log(3)^2
    @test !isfinite(value(LogError(), -1.0, 1.0)) && !isfinite(value(RelativeError(1.0), 1e200, 1.0))
    for ratio in (0.8, 0.95, 1.05, 1.2)
        @test value(RelativeError(0.0), 3.0, 3ratio) ≈ 2 * (ratio - 1 - log(ratio)) rtol = (ratio - 1)^2 / 10
    end
    for loss in (LogError(), RelativeError(0.0), RelativeError(2.5)), p in (0.3, 1.7, 6.0)
        difference = (value(loss, p + 1e-6, 2.0, 3.0) - value(loss, p - 1e-6, 2.0, 3.0)) / 2e-6
        @test gradient_and_curvature(loss, p, 2.0, 3.0, 0.0)[1] ≈ difference rtol = 1e-6
    end
end

@testset "deviances of classes and counts at $p" for p in (0.3, 1.7, 6.0)
    chance = 1 / (1 + exp(-p))
    @test value(Bernoulli(), p, 1.0) ≈ value(Bernoulli(), -p, 0.0) ≈ -log(chance)
    @test agrees(gradient_and_curvature(Bernoulli(), p, 1.0, 3.0, 0.0), (3 * (chance - 1), 3chance * (1 - chance)))
    @test value(Poisson(), p, 2.0) ≈ 2 * (poisson(p, 2.0) - poisson(2.0, 2.0)) && value(Poisson(), p, 0.0) == 2p
    @test agrees(gradient_and_curvature(Poisson(), p, 2.0, 3.0, 0.0), (6 * (1 - 2 / p), 6 / p))
    @test value(Bernoulli(), 1e4p, 0.0) ≈ 1e4p && isnan(value(Poisson(), -p, 0.0))
end

@testset "a row that is already right has a finite curvature" begin
    @test all(isfinite, gradient_and_curvature(ABSOLUTE, 2.0, 2.0, 1.0, 1e-6))
end

@testset "a count of wrong signs has no slope" begin
    @test has_slope(LinkedLoss(hinge), [1.0, -1.0]) && has_slope(SquaredError(), [1.0])
    @test !has_slope(LinkedLoss((margin, label) -> Float64(margin * label < 0)), [1.0, -1.0])
end

end
