@isdefined(Support) || include("support/Support.jl")

module DynamicsTests

using LinearAlgebra, Random, Test, ..Support
using LawSearch: Recording, description_length, new_search, restore, score, snapshot, step!, system_problem
using LawSearch.Dynamics: Course, Kalman, Shooting, filter_nodes!, is_fitted, load_system!, reserve!, shoot!, smooth!

const language = language_of("+ - * /", "sin")

system(equations...) = reduce(vcat, [tree(language, equation) for equation in equations])

function recording(values::Matrix{Float64}, times; order=1)
    return Recording(values, nothing, [diff(times); 0.0], zeros(0, length(times)), collect(eachindex(times)), order)
end

@testset "filter and smoother are least squares on the whole covariance, $states states" for states in (1, 2, 4)
    rng, nodes = Xoshiro(states), 7
    kalman = reserve!(Kalman(recording(randn(rng, states, nodes), 1.0:nodes)), 1)
    randn!(rng, kalman.transitions), randn!(rng, kalman.means), randn!(rng, kalman.misses)
    rand!(rng, kalman.noises), rand!(rng, kalman.disturbances)
    kalman.misses[1, 3] = NaN
    # Each state is a sum of independent parts: the opening, and the disturbances.
    effects, mean = Matrix(1.0I, states * nodes, states * nodes), zeros(states, nodes)
    for node in 2:nodes
        own, before = (node - 1) * states .+ (1:states), (node - 2) * states .+ (1:states)
        effects[own, :] += kalman.transitions[:, :, node]' * effects[before, :]
        mean[:, node] = kalman.transitions[:, :, node]' * mean[:, node - 1] + kalman.means[1, :, node]
    end
    prior = effects * Diagonal([100kalman.recording.spreads .^ 2; vec(kalman.disturbances[:, 2:end])]) * effects'
    seen = findall(!isnan, vec(kalman.misses))
    covariance, misses = prior[seen, seen] + Diagonal(kalman.noises[seen]), (kalman.misses - mean)[seen]
    smooth!(filter_nodes!(kalman), Float64[])
    expected = logdet(covariance) + dot(misses, covariance \ misses) - states * log(100)
    @test 2sum(kalman.nats) ≈ expected rtol = 1e-6
    @test vec(kalman.shifts) ≈ vec(mean) + prior[:, seen] * (covariance \ misses) rtol = 1e-5
    @test kalman.value_slopes[seen] ≈ covariance \ misses rtol = 1e-5
    @test kalman.value_curvatures[seen] ≈ diag(inv(covariance)) rtol = 1e-5
end

@testset "a linear system's transitions are matrix exponentials, over several blocks" begin
    times = cumsum(0.1 .+ 0.2 .* rand(Xoshiro(0), 300))
    shooting = Shooting(language, recording(collect(sin.(times)'), times; order=2), false)
    point = load_system!(is_fitted, shooting.flow, system(:(-2.3 * x1 - 0.4 * x2)))
    @test shoot!(shooting, point, Course([sin.(times)'; cos.(times)'], fill(1e-14, 4, 1), falses(1, 300)))
    for node in (2, 257, 258, 300)
        expected = exp([0 1; -2.3 -0.4] * (times[node] - times[node - 1]))
        @test shooting.kalman.transitions[:, :, node]' ≈ expected rtol = 1e-6
    end
end

const TIMES = collect(range(0, 4; length=40))
const GROWTH = collect((5 ./ (1 .+ 9 .* exp.(-1.7 .* TIMES)) + 0.03randn(Xoshiro(0), 40))')

function nats(problem, candidate)
    return description_length(problem, candidate, score(job_of(problem).scorer, candidate), false)
end

@testset "the law is more probable than a system with a term less or more" begin
    problem = system_problem(language, recording(GROWTH, TIMES))
    law = nats(problem, system(:(1.7 * x1 - 0.34 * (x1 * x1))))
    @test law + 20 < nats(problem, system(:(0.3 * x1)))
    @test law + 3 < nats(problem, system(:(1.7 * x1 - 0.34 * (x1 * x1) + 0.001)))
end

@testset "a system that blows up, or is too stiff, has no evidence" begin
    problem = system_problem(language, recording(GROWTH, TIMES))
    @test isfinite(score(job_of(problem).scorer, system(:(0.9 * (x1 * x1)))))
    @test nats(problem, system(:(0.9 * (x1 * x1)))) == Inf
    @test score(job_of(problem).scorer, system(:(-1e6 * x1))) == Inf
end

@testset "a restored search goes on as it would have" begin
    problem = system_problem(language, recording(GROWTH, TIMES); effort=0.3)
    search = step!(new_search(problem))
    state = snapshot(search)
    # Saved models hold these keys.
    @test sort(collect(keys(state["islands"][1]))) == ["debt", "kind", "patience", "record", "tree", "tried"]
    @test snapshot(step!(restore(problem, state))) == snapshot(step!(search))
end

end
