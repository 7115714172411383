@isdefined(Support) || include("support/Support.jl")

module JobsTests

using Random, Test, ..Support
using LawSearch.Expressions: variable
using LawSearch.Problems: Floor
using LawSearch.Jobs: Archive, Deadline, Island, Member, admit!, diverse_rows, has_passed, is_cut_short, is_over
using LawSearch.Jobs: on_credit, score!, spend!, weighted_choice, weighted_index

member(complexity, loss) = Member([variable(1)], complexity, loss)

@testset "the archive is the Pareto front of all that was offered" begin
    rng = Xoshiro(0)
    for _ in 1:20
        offered, archive = [(rand(rng, 1:12), Float64(rand(rng, 1:200))) for _ in 1:40], Archive()
        foreach(pair -> admit!(archive, Floor(0.0, 0.0, false), member(pair...)), offered)
        best = filter(a -> !any(b -> b != a && b[1] <= a[1] && b[2] <= a[2], offered), unique(offered))
        @test [(m.complexity, m.loss) for m in archive] == sort(best)
    end
end

@testset "a trifle earns no larger member, and nothing beats an exact one" begin
    floor, archive = Floor(0.0, 1e-20, true), [member(3, 1.0)]
    @test !admit!(archive, floor, member(5, 1 - 1e-6))
    @test admit!(archive, floor, member(3, 1 - 1e-6))
    @test admit!(archive, floor, member(7, 0.0))
    @test !admit!(archive, floor, member(9, 0.0)) && !admit!(archive, floor, member(7, 0.0))
    @test admit!(archive, floor, member(5, 0.0)) && archive[end].complexity == 5
end

mutable struct Debtor <: Island
    debt::Float64
end

@testset "work is counted, and debts are paid back" begin
    X = uniform(20, (1, 2))
    problem, island = regression(X, 2X[:, 1]), Debtor(30.0)
    job = job_of(problem; work=100.0)
    on_credit(() -> spend!(job, 250), island, job)
    @test island.debt == 180 && is_over(job) && !is_cut_short(job)
    job = job_of(problem; work=1e9, max_evaluations=1)
    @test score!(job, [variable(1)]) ≈ sum(abs2, X) / 20
    @test job.work < 1e9 && is_cut_short(job)
    stopped = Deadline()
    @test !has_passed(stopped) && has_passed(Deadline(0.0))
    stopped.stop[] = true
    @test has_passed(stopped)
end

@testset "draws follow their odds" begin
    rng, odds = Xoshiro(0), (0.0, 1.0, 0.0, 3.0)
    totals = cumsum(collect(odds))
    for draws in ([weighted_choice(rng, odds) for _ in 1:4000], [weighted_index(rng, totals) for _ in 1:4000])
        @test Set(draws) == Set([2, 4]) && 900 < count(==(2), draws) < 1100
    end
end

@testset "the first cases hold the rare targets, and no row twice" begin
    x = Float64[1:200; 1:200]
    y = (x .== 17) .+ 2.0 .* (x .== 150)
    rows = diverse_rows(regression(reshape(x, :, 1), y))
    @test sort(x[rows]) == 1:200 && sort(y[rows[1:3]]) == [0, 1, 2]
end

end
