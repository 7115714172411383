@isdefined(Support) || include("support/Support.jl")

module NoiseTests

using Random, Test, ..Support
using LawSearch.Losses: LogError, RelativeError, RelativeLoss, SquaredError
using LawSearch.Problems: NEVER, Noise, NoisePrior, PERHAPS, is_normal, row_count, under
using LawSearch.Inference: Residuals, Scatter, Study, accounts_of, best_account, nats_by_outliers
using LawSearch.Search: conclude, restore, snapshot, step!

const language = language_of()
const AUTO = NoisePrior(; relative=PERHAPS, robust=PERHAPS)

function measured(; relative=false, slips=Int[], seed=0, noise=AUTO)
    X = exp.(uniform(150, (0, 4), (0, 1); seed))
    law = 2.3 .* X[:, 1] ./ X[:, 2]
    y = law .+ 0.03 .* (relative ? law : 10.0) .* randn(Xoshiro(seed + 1), 150)
    y[slips] .*= 10
    return regression(X, y; language, noise)
end

function found_noise(problem)
    study = Study(problem)
    return best_account(study, accounts_of(study, tree(language, :(2.1 * x1 / x2)))).noise
end

@testset "each kind of scatter is a density of the targets" begin
    p, errors = exp.(uniform(50, (0, 3))[:, 1]), 0.1 .* randn(Xoshiro(0), 50)
    y, weights = p .* (1 .+ errors), 0.5 .+ rand(Xoshiro(1), 50)
    normal(residuals, variances) = let scaled = variances .* sum(residuals .^ 2 ./ variances) / 50
        sum(@. residuals^2 / 2scaled + log(2π * scaled) / 2)
    end
    nats(loss) = only(nats_by_outliers(Scatter(loss, Residuals(y, p, weights, 0, 0.0)), Int[]))
    @test nats(SquaredError()) ≈ normal(y - p, 1 ./ weights)
    @test nats(RelativeError(2.0)) ≈ normal(y - p, (p .^ 2 .+ 4) ./ weights)
    @test nats(LogError()) ≈ normal(log.(y ./ p), 1 ./ weights) + sum(log, y)
end

@testset "the noise is told from one equation, and normal noise is seldom left" begin
    @test count(seed -> !is_normal(found_noise(measured(; seed))), 1:60) <= 2
    for relative in (false, true), slips in (Int[], [3, 50, 51])
        noise = found_noise(measured(; relative, slips))
        @test (noise.loss isa RelativeLoss, noise.outliers) == (relative, slips)
    end
    @test is_normal(found_noise(measured(; relative=true, slips=[3], noise=NoisePrior(NEVER, NEVER, false))))
end

@testset "a problem under a noise lacks its outliers" begin
    problem = under(Noise(LogError(), [3, 50]), measured(; relative=true))
    @test row_count(problem.data) == 148 && problem.criterion.loss === LogError()
end

@testset "a search with two tracks resumes as it would have gone on, and concluding does not disturb it" begin
    make() = measured(; relative=true, slips=[3, 50])
    whole = searched(make(); steps=2, islands=8)
    @test whole.noise_has_won
    @test sort(collect(keys(snapshot(whole)["noise"]))) == [
        "archive", "audited_loss", "floor", "guesses", "has_won", "improved_at", "loss", "outliers", "reserve",
        "sample", "steps",
    ]
    for _ in 1:2
        resumed = step!(restore(make(), snapshot(whole)))
        @test conclude(whole).noise.outliers == [3, 50]
        @test snapshot(step!(whole)) == snapshot(resumed)
    end
end

@testset "a conclusion's losses fall, from the most probable equation to the closest fit" begin
    search = searched(measured(); steps=3)
    (; front, rivals) = conclude(search)
    @test all(<(0), diff([m.loss for m in front])) && all(>(0), diff([m.complexity for m in front]))
    @test search.archive[end] in front && search.archive[end].complexity == 5
    @test front[end].loss ≈ minimum(member -> member.loss, search.reserve) rtol = 1e-4
    @test all(rival -> rival.penalized_loss > search.archive[end].penalized_loss, rivals)
end

end
