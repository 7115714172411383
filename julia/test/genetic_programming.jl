@isdefined(Support) || include("support/Support.jl")

module GeneticProgrammingTests

using Random, Test, ..Support
using LawSearch.Expressions: variable
using LawSearch.Problems: Rules, obeys_rules
using LawSearch.Jobs: Member, has_exact, work!
using LawSearch.Search: front, propose!
using LawSearch.GeneticProgramming: Generation, GeneticIsland, Individual, TuningIsland, drawn_cases, grains, lexicase
using LawSearch.GeneticProgramming: offer!, population_size, tournament

const language = language_of("+ - *", "cos")
const X = 2randn(Xoshiro(0), 50, 2)

"An individual that can be told by its variable."
individual(name, complexity, errors) = Individual(Member([variable(name)], complexity, sum(errors)), errors)
shares(winners, names) = [count(won -> won.tree[1].index == name, winners) for name in 1:names] ./ length(winners)

@testset "a tournament is won as often as the ranks say, and small trees keep breeding" begin
    job = job_of(regression(X, X[:, 1]))
    population = [individual(rank, 5, [Float64(rank)]) for rank in 1:4]
    @test shares([tournament(job, population, 3) for _ in 1:8000], 4) ≈ [37, 19, 7, 1] ./ 64 atol = 0.025
    population = [individual(1, 30, [0.0]), individual(2, 1, [1.0])]
    @test shares([tournament(job, population, 20) for _ in 1:2000], 2)[2] > 0.4
end

@testset "lexicase selection picks specialists, and never one that is best on no case" begin
    job = job_of(regression(X, X[:, 1]))
    errors = [[0.0, 0, 0, 9], [9.0, 9, 9, 0], [1.0, 1, 1, 1]]
    population = [individual(name, 5, errors[name]) for name in 1:3]
    found = shares([lexicase(job, population) for _ in 1:4000], 3)
    @test found[3] == 0 && isapprox(found[1], 0.75; atol=0.03)
end

@testset "the cases hold the row where the champion fails" begin
    many = uniform(2000, (1, 2))
    problem = regression(many, many[:, 1] .+ (1:2000 .== 1234))
    rows = drawn_cases(job_of(problem), [variable(1)], 50).data.source_rows
    @test length(unique(rows)) == 50 && 1234 in rows
end

@testset "a behaviour has one place, and the oldest makes room" begin
    problem = regression(X, X[:, 1] .* X[:, 2]; language)
    generation = Generation(GeneticIsland(), job_of(problem))
    foreach(expression -> offer!(generation, tree(language, expression)), [:(x1 + (x2 - x2)), :x1, :x2])
    @test [one.member.tree for one in generation.population] == [[variable(1)], [variable(2)]]
    foreach(k -> offer!(generation, tree(language, k)), 1:population_size(generation))
    @test [one.member.tree[1].value for one in generation.population] == 1:population_size(generation)
end

@testset "a grain comes from the table's own values" begin
    @test grains(regression([1.0; 2.0; -3.0;;] .* (π / 2), [0, π, 2π])) ≈ [1, π / 2]
    @test grains(regression(X, X[:, 1])) == [1]
end

@testset "one island breeds a law, with lexicase=$uses_lexicase" for uses_lexicase in (false, true)
    problem = regression(X, 2.5382 .* cos.(X[:, 2]) .+ X[:, 1] .^ 2; language, rules=Rules(; maxsize=14))
    job = job_of(problem)
    island = GeneticIsland(; lexicase=uses_lexicase)
    for step in 0:60
        job = job_of(problem, step; step, job.archive, work=2e7)
        work!(island, job)
        has_exact(job) && break
    end
    @test has_exact(job)
    @test !isempty(island.population) && all(member -> obeys_rules(problem, member.tree), island.population)
end

@testset "a tuning island improves the constants of the front" begin
    loss = black_box(errors -> sum(abs, errors), language, 2.3 .* X[:, 1] .- 0.7)
    job = job_of(regression(X, zeros(50); language, loss); work=1e8)
    propose!(job, tree(language, :(1.0 * x1 + 1.0)))
    work!(TuningIsland(), job)
    @test constants_of(job.archive[end].tree) ≈ [2.3, -0.7] atol = 1e-4
end

@testset "least squares proposes constants for an objective that has targets" begin
    y = 2.5382 .* cos.(X[:, 2]) .+ X[:, 1] .^ 2 .- 0.5
    problem = regression(X, y; language, loss=black_box(errors -> sum(abs, errors), language, y))
    @test front(searched(problem; steps=200))[end].loss < 1e-6
end

end
