language = language_of()

function noisy_problem(rows; scale=1.0)
    X = uniform(rows, (1, 3), (1, 3))
    y = scale .* targets((a, b) -> a^2 / (b + 0.4) + sin(3b), X) .+ 0.05 .* randn(Xoshiro(9), rows)
    return X, y, Problem(language, Dataset(X, y))
end

function test_losses(rows, X, y)
    errors = [first(evaluate(language, row.tree, X)) - y for row in rows]
    @test [row.loss for row in rows] ≈ sum.(abs2, errors) / length(y)
    @test all(<(0), diff([row.loss for row in rows])) && all(>(0), diff([row.complexity for row in rows]))
end

@testset "each loss is that of all $rows rows" for rows in (6, 300, 30_000)
    X, y, problem = noisy_problem(rows)
    test_losses(front(searched(problem; steps=2)), X, y)
end

@testset "a seed gives one search, resumed or not, in any order of islands" begin
    whole = searched(last(noisy_problem(300)); steps=4, seed=7)
    resumed = restore(last(noisy_problem(300)), snapshot(searched(last(noisy_problem(300)); steps=2, seed=7)))
    for _ in 1:2
        jobs = [only(L.run_jobs!(resumed, [i], Deadline(), typemax(Int))) for i in reverse(eachindex(resumed.islands))]
        foreach(job -> L.absorb!(resumed, job.archive, job.evaluations), reverse(jobs))
        resumed.steps += 1
    end
    @test snapshot(resumed) == snapshot(whole)
    @test snapshot(searched(last(noisy_problem(300)); steps=4, seed=8))["islands"] != snapshot(whole)["islands"]
end

@testset "other data scores old equations again" begin
    X, y, problem = noisy_problem(300; scale=5.0)
    saved = snapshot(searched(last(noisy_problem(300)); steps=2))
    test_losses(front(take_guesses!(rescore!(restore(problem, saved)))), X, y)
    # With no time only one is scored, and the rest are kept for later.
    hurried = take_guesses!(rescore!(restore(problem, saved)), Deadline(0.0))
    @test length(front(hurried)) == 1
    @test length(restore(problem, snapshot(hurried)).guesses) == length(saved["archive"]) - 1
end

@testset "guesses, and a search with no time" begin
    X, y, problem = noisy_problem(300)
    guess = tree(language, :(square(x1) / (x2 + 0.7) + sin(2.9 * x2)))
    @test only(front(SearchState(problem; guesses=[guess]))).loss < 0.003
    @test !isempty(front(step!(SearchState(problem), Deadline(0.0))))
end
