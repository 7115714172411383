@isdefined(Support) || include("support/Support.jl")

module EvidenceTests

using Random, Test, ..Support
using LawSearch.Problems: GivenLikelihood, KnownScale, Scorer, UnknownScale, loss_with, row_nats, score, steepness
using LawSearch.Inference: Neighbourhood, description_length, equation_price, form_price, is_lopsided, neighbours
using LawSearch.Inference: resolution, spikes

const language = language_of("+ - * / ^", "square sqrt exp log sin tanh")
const X = uniform(200, (1, 5), (1, 5))
const NOISE = randn(Xoshiro(1), 200)

function nats(problem, expression)
    candidate = tree(problem, expression)
    return description_length(problem, candidate, score(Scorer(problem), candidate), false)
end

function price(problem, expression)
    candidate = tree(problem, expression)
    return equation_price(job_of(problem), candidate, score(Scorer(problem), candidate), length(problem.data.y))
end

const MEASURES = (UnknownScale(-0.3), KnownScale(2.0, 0.5), GivenLikelihood())

@testset "$measure has an inverse and a slope" for measure in MEASURES
    for loss in (0.4, 3.0, 70.0)
        @test loss_with(measure, row_nats(measure, loss)) ≈ loss
        @test steepness(measure, loss) ≈ (row_nats(measure, loss + 1e-6) - row_nats(measure, loss - 1e-6)) / 2e-6
    end
end

@testset "the resolution of targets is their last decimal, unless they may be labels" begin
    @test resolution([7.46, 6.77, 12.74, 7.1]) ≈ 0.01
    @test resolution([1150.0, 1170.0, 1640.0]) ≈ 10
    @test resolution([0.0, 1.0, 1.0]) <= 0.01
    @test resolution(NOISE) == 0
end

@testset "forms are priced as formulas" begin
    problem = regression(X, NOISE; language)
    form(expression) = form_price(problem, tree(problem, expression))
    @test form(:(2.3 * x1^0.74)) ≈ form(:(2.3 * exp(0.74 * log(x1)))) atol = 0.3
    @test form(:(2.3 * x1^0.74)) ≈ form(:(2.3 * x1 / x1^0.26)) atol = 0.3
    @test form(:(2.3 * x1 / (x1 + 0.7))) < form(:(2.3 / (1.0 + 0.7 / x1))) - 2
    @test form(:(sin(tanh(sin(x1))))) > form(:(2.3 * exp(-0.7 * x1))) + 10
end

@testset "the score follows the likelihood, and no unit" begin
    y = 1.73 .* X[:, 1] .+ 0.1 .* NOISE
    gain(scale) = let problem = regression(X, scale .* y; language)
        nats(problem, :($(1.72scale) * x1)) - nats(problem, :($(1.73scale) * x1))
    end
    @test gain(1.0) ≈ gain(1e-30) ≈ gain(1e30)
    @test gain(1.0) ≈ 100log(sum(abs2, y - 1.72X[:, 1]) / sum(abs2, y - 1.73X[:, 1])) atol = 2.5
    clean = regression(X, 1.73 .* X[:, 1]; language)
    @test description_length(clean, tree(clean, :(1.73 * x1)), 0.0, true) < nats(clean, :(1.7300000001 * x1))
end

@testset "precision is paid for, but not a distant origin" begin
    wave(rate) = price(regression(X, sin.(rate .* X[:, 1]) .+ 0.1 .* NOISE; language), :(sin($rate * x1)))
    @test 0.7log(100) < wave(230.1) - wave(2.301) < log(100)
    line(origin) = let problem = regression(X .+ origin, 1.73 .* X[:, 1] .+ 4.1 .+ 0.1 .* NOISE; language)
        price(problem, :(1.73 * x1 + $(4.1 - 1.73origin)))
    end
    @test line(1e3) ≈ line(1e6) atol = 0.5
end

@testset "residuals that follow each other are cheaper" begin
    smooth = 0.3 .* sin.(4 .* X[:, 1]) .+ 0.1 .* NOISE
    cost(errors) = nats(regression(X, 1.73 .* X[:, 1] .+ errors; language), :(1.73 * x1))
    ordered = smooth[sortperm(X[:, 1])]
    correlation = sum(ordered[2:end] .* ordered[1:(end - 1)]) / sum(abs2, ordered)
    @test cost(shuffle(Xoshiro(2), smooth)) - cost(smooth) ≈ -100log(1 - correlation^2) atol = 8
end

@testset "a part that exists for one row" begin
    row, y = argmax(X[:, 1]), 1.73 .* X[:, 1] .+ 0.1 .* NOISE
    needle = :(1.73 * x1 + 7.1 * exp(-3.1e8 * square(x1 - $(X[row, 1] + 1e-5))))
    y[row] += 7
    plain = regression(X, y; language)
    @test first(spikes(plain, tree(plain, needle))) == [row] && isempty(first(spikes(plain, tree(plain, :(1.73 * x1)))))
    @test nats(plain, needle) == Inf && isfinite(nats(plain, :(1.73 * x1)))
end

@testset "neighbours are the nearest by rank" begin
    problem = regression(X, NOISE; language)
    neighbourhood = Neighbourhood(problem, problem.data, tree(problem, :(x1 * x2)))
    ranks = hcat(invperm(sortperm(X[:, 1])), invperm(sortperm(X[:, 2])))
    for (row, pair) in enumerate(neighbours(neighbourhood, 1:200))
        distances = vec(sum(abs2, ranks .- ranks[row, :]'; dims=2))
        @test distances[collect(pair)] == sort(distances)[2:3]
    end
    @test is_lopsided(neighbourhood, sortperm(X[:, 2])[1:12]) && !is_lopsided(neighbourhood, collect(1:12))
end

end
