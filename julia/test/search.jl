@isdefined(Support) || include("support/Support.jl")

module SearchTests

using Random, Test, ..Support
using LawSearch: InputError, new_search
using LawSearch.Expressions: to_plain
using LawSearch.Problems: Rules, Units, is_sampled, is_within_rounding, obeys_rules, ranking_rows, table_floor
using LawSearch.Jobs: Deadline, has_exact, is_exact, members_from_plain
using LawSearch.Search: absorb!, briefing, finish_step!, follow!, front, is_satisfied!, is_settled, propose!, rescore!
using LawSearch.Search: ranks_as_before, restore, run_jobs!, snapshot, step!, take_guesses!, threaded_map

const language = language_of()

function noisy_problem(rows; scale=1.0, options...)
    X = uniform(rows, (1, 3), (1, 3))
    y = scale .* (X[:, 1] .^ 2 ./ (X[:, 2] .+ 0.4) .+ sin.(3 .* X[:, 2])) .+ 0.05 .* randn(Xoshiro(9), rows)
    return regression(X, y; language, options...)
end

function test_losses(members, problem)
    (; columns, y) = problem.data
    errors = [values_on(language, member.tree, reduce(hcat, columns)) - y for member in members]
    @test length(members) > (length(y) > 10)
    @test [member.loss for member in members] ≈ sum.(abs2, errors) / length(y)
    @test all(<(0), diff([m.loss for m in members])) && all(>(0), diff([m.complexity for m in members]))
end

@testset "admission" begin
    X = uniform(30, (1, 5))
    y = 2 .* X[:, 1] .+ 0.3 .* randn(Xoshiro(2), 30)
    job = job_of(regression(X, y; language, rules=Rules(; maxsize=9)))
    admits(expression) = propose!(job, tree(language, expression))
    @test !admits(:(log(x1 - 3.0))) && !admits(:(x1 + x1 + x1 + x1 + x1 + x1))
    @test admits(:(2.2 * x1)) && admits(:(2.0 * x1)) && !admits(:(2.1 * x1))
    @test only(job.archive).loss ≈ sum(abs2, y - 2X) / 30
    # A fitted offset always lowers the loss, but here by no more than chance would.
    slope, offset = [X ones(30)] \ y
    @test !admits(:($slope * x1 + $offset))
    @test job.evaluations > 0
end

@testset "a pole ranks worse, and a fit that rests on the last bits is refused" begin
    X = uniform(300, (1, 5))
    problem = regression(X, X[:, 1] .+ 0.3 .* randn(Xoshiro(2), 300); language)
    function penalty(expression)
        job = job_of(problem)
        @test propose!(job, tree(language, expression))
        return only(job.archive).penalized_loss / only(job.archive).loss
    end
    @test 1 < penalty(:(x1 + 1e-9 / (x1 - 0.1))) < penalty(:(x1 + 1e-9 / (x1 - 3.1))) / 1.5
    @test !propose!(job_of(problem), tree(language, :(x1 + 1.1e15 - 1.1e15)))
end

@testset "only a tree that is right on its small rows ends the search" begin
    X = reshape(exp10.(range(-2, 5; length=300)), :, 1)
    job = job_of(regression(X, vec(X .^ 4 .+ 1 ./ X); language))
    @test propose!(job, tree(language, :(square(square(x1))))) && !has_exact(job)
    @test propose!(job, tree(language, :(square(square(x1)) + 1.0 / x1))) && has_exact(job)
    @test !propose!(job, tree(language, :(square(square(x1)) + 1.0 / x1 + 1e-30)))
    search = new_search(job.problem; guesses=[member.tree for member in job.archive])
    @test 3 in [member.complexity for member in search.archive]
    @test [member.complexity for member in front(search) if member.loss < 1e6] == [7]
end

@testset "each loss is that of all $rows rows" for rows in (6, 300, 30_000)
    problem = noisy_problem(rows)
    test_losses(front(searched(problem; steps=2)), problem)
end

const ROWS = 30_000
const LARGE = uniform(ROWS, (1, 3), (1, 3))

"Some rows that the first sample of a table of this size lacks."
unseen_rows(count) = setdiff(1:ROWS, regression(LARGE, LARGE[:, 1]).ranking_data.source_rows)[1:count]

"A search with these guesses, after some steps in which no island has worked."
function audited(problem, guesses...; steps=1)
    search = new_search(problem; guesses=[tree(language, guess) for guess in guesses])
    foreach(_ -> finish_step!(search, Deadline()), 1:steps)
    return search
end

@testset "the constants of a large table are those of all its rows" begin
    y = 1.2345 .* LARGE[:, 1] .+ 0.678 .+ 0.1 .* randn(Xoshiro(1), ROWS)
    best = front(new_search(regression(LARGE, y); guesses=[tree(language, :(1.1 * x1 + 1.1))]))[end]
    @test constants_of(best.tree) ≈ [LARGE[:, 1] ones(ROWS)] \ y rtol = 1e-4
end

@testset "the refit to all rows keeps the rules" begin
    powers, rules = language_of("* ^", ""), Rules(; units=Units(fill(dimension(1, 0), 2), dimension(2, 0), true))
    problem = regression(LARGE, 1.5 .* LARGE[:, 1] .^ 2.1; language=powers, rules)
    best = only(front(new_search(problem; guesses=[tree(powers, :(1.1 * x1^2.0))])))
    @test obeys_rules(problem, best.tree)
end

@testset "one row on which an equation is invalid joins the sample" begin
    X, row = copy(LARGE), only(unseen_rows(1))
    X[:, 2] = X[:, 1] .+ X[:, 2] ./ 10
    X[row, :] = [2.0, 1.9]
    problem = regression(X, sqrt.(abs.(X[:, 2] - X[:, 1])))
    @test !(row in problem.ranking_data.source_rows)
    @test is_exact(problem, audited(problem, :(sqrt(x2 - x1)); steps=0).archive[end])
    search = audited(problem, :(sqrt(x2 - x1)))
    @test search.problem.plan.hard_rows == [row] && row in search.problem.ranking_data.source_rows
    @test !isempty(front(search)) && all(member -> 0 < member.loss < Inf, search.archive)
    # The same holds of an equation that is not the best.
    y = sqrt.(abs.(X[:, 2] - X[:, 1])) .+ 0.01 .* X[:, 1] .+ 1e-3 .* randn(Xoshiro(1), ROWS)
    guesses = (:(sqrt(x2 - x1)), :(sqrt(sqrt(square(x2 - x1))) + 0.01 * x1))
    @test length(audited(regression(X, y), guesses...; steps=0).archive) == 3
    @test row in audited(regression(X, y), guesses...).problem.plan.hard_rows
end

"A law with a term that acts on a few rows, none of them an extreme of any column."
function flagged_problem(noise)
    X, rows = copy(LARGE), unseen_rows(7)
    X[:, 2] .= 0
    X[rows, 2] = [-1e-9, 1, 1, 1, 1, 1, 1]
    X[rows[1:2], 1] .= 0
    X[rows[2], 2] = 1.5
    y = X[:, 1] .* (2 .+ 50 .* X[:, 2]) .+ noise .* randn(Xoshiro(3), ROWS)
    return regression(X, y), rows[3:end]
end

@testset "the rows of a rare flag join the sample, with noise $noise" for noise in (0.0, 0.1)
    problem, rows = flagged_problem(noise)
    @test !(rows ⊆ problem.ranking_data.source_rows)
    search = audited(problem, :(2.0 * x1))
    @test rows ⊆ search.problem.ranking_data.source_rows && !is_settled(search)
    best = front(searched(problem; steps=8))[end]
    @test values_on(language, best.tree, [2.0 1.0; 2.0 0.0]) ≈ [104, 4] rtol = 0.01
end

@testset "a law that is exact only on the sample is neither marked exact nor settled" begin
    problem = first(flagged_problem(0.0))
    search = audited(problem, :(2.0 * x1); steps=0)
    search.steps = 50
    @test is_exact(problem, search.archive[end]) && !is_settled(search)
    @test front(search)[end].loss > 1 && front(search)[end].penalized_loss > 1
    @test !any(_ -> (search.steps += 1; is_satisfied!(search, (loss, _) -> loss < 1e-6)), 1:3)
    clean = audited(regression(LARGE, 2LARGE[:, 1]), :(2.0 * x1); steps=50)
    @test is_settled(clean) && clean.problem.plan.hard_rows == [] && front(clean)[end].penalized_loss == 0
end

@testset "a small row that is wrong joins the sample, though the loss cannot show it" begin
    X, row = copy(LARGE), only(unseen_rows(1))
    X[row, :] = [1.1, 2.0]
    y = X[:, 2] .* exp.(20 .* X[:, 1])
    y[row] += 1e9
    search = audited(regression(X, y), :(x2 * exp(20.0 * x1)); steps=0)
    @test is_exact(search.problem, search.archive[end])
    @test is_within_rounding(table_floor(search.problem), front(search)[end].loss)
    @test finish_step!(search, Deadline()).problem.plan.hard_rows == [row]
end

@testset "the sample grows to the whole table once the search has stalled" begin
    problem = noisy_problem(ROWS)
    @test ranking_rows(audited(problem, :(1.1 * x1)).problem) == ranking_rows(problem)
    @test !is_sampled(audited(problem, :(1.1 * x1); steps=16).problem)
end

"One step in which each island works in a search of its own, that knows only a briefing."
function shared_step!(search, workers)
    for index in reverse(eachindex(workers))
        follow!(workers[index], briefing(search))
    end
    jobs = [only(run_jobs!(workers[index], [index], Deadline(), typemax(Int))) for index in reverse(eachindex(workers))]
    for job in reverse(jobs)
        sent(members) = members_from_plain(language, to_plain(language, members))
        absorb!(search, sent(job.archive), sent(job.reserve), job.evaluations)
    end
    search.islands .= [worker.islands[index] for (index, worker) in enumerate(workers)]
    return finish_step!(search, Deadline())
end

@testset "a seed gives one search, resumed or shared, on $name" for (name, make) in Any[
    "a small table" => () -> noisy_problem(300), "a table whose sample changes" => () -> first(flagged_problem(0.1)),
]
    whole, shared = (new_search(make(); seed=7, islands=4) for _ in 1:2)
    workers = [restore(make(), snapshot(shared)) for _ in 1:4]
    for _ in 1:4
        resumed = step!(restore(make(), snapshot(whole)))
        step!(whole)
        @test snapshot(resumed) == snapshot(whole)
        @test snapshot(shared_step!(shared, workers)) == snapshot(whole)
        @test to_plain(language, front(resumed)) == to_plain(language, front(whole))
    end
    @test (whole.replanned_at > 0) == is_sampled(make())
    @test snapshot(searched(make(); steps=4, seed=8, islands=4))["islands"] != snapshot(whole)["islands"]
end

@testset "other data scores old equations again" begin
    before, problem = noisy_problem(300), noisy_problem(300; scale=5.0)
    saved = snapshot(searched(before; steps=2))
    @test ranks_as_before(restore(before, saved), Deadline()) && !ranks_as_before(restore(problem, saved), Deadline())
    test_losses(front(take_guesses!(rescore!(restore(problem, saved), problem))), problem)
    # With no time only one is scored, and the rest are kept for later.
    hurried = take_guesses!(rescore!(restore(problem, saved), problem), Deadline(0.0))
    @test length(front(hurried)) == 1
    known = unique(member["tree"] for member in [saved["archive"]; saved["reserve"]])
    @test length(restore(problem, snapshot(hurried)).guesses) == length(known) - 1
end

@testset "a large table's old losses do not outlast its data" begin
    search = audited(regression(LARGE, LARGE[:, 1] .* LARGE[:, 2] .+ 0.1), :x1, :(x1 * x2); steps=0)
    test_losses(front(search), search.problem)
    problem = regression(LARGE, LARGE[:, 1] .* LARGE[:, 2] .+ 0.2)
    test_losses(front(take_guesses!(rescore!(search, problem))), problem)
end

@testset "guesses, limits, and a search with no time" begin
    problem = noisy_problem(300)
    guess = tree(language, :(square(x1) / (x2 + 0.7) + sin(2.9 * x2)))
    @test front(new_search(problem; guesses=[guess]))[end].loss < 0.003
    @test !isempty(front(step!(new_search(problem; deadline=Deadline(0.0)), Deadline(0.0))))
    @test step!(new_search(problem); max_evaluations=160).evaluations < step!(new_search(problem)).evaluations / 2
    @test_throws InputError new_search(noisy_problem(30; tuning=Dict{String,Any}("no_such_setting" => 1)))
end

@testset "an exact guess is shortened" begin
    X = uniform(50, (1, 3), (1, 3))
    guess = tree(language, :(x1 * x2 + x1 * sin(x2)))
    search = new_search(regression(X, values_on(language, guess, X); effort=1e-9); guesses=[guess])
    @test front(step!(search))[end].complexity == 6
end

@testset "threads keep the order, and pass on an error" begin
    @test threaded_map(sqrt, collect(1.0:50)) == sqrt.(1:50)
    @test_throws DomainError threaded_map(sqrt, [1.0, -1.0, 4.0])
end

is_plain(value) = value isa Union{Nothing,Bool,Int64,Float64,String}
is_plain(values::Vector) = all(is_plain, values)
is_plain(entries::Dict{String}) = all(is_plain, values(entries))
keys_of(entries) = sort(collect(keys(entries)))

# Saved models hold these keys, so a change to any of them needs a way to read the old one.
const ISLAND_KEYS = Dict(
    "explorer" => ["curator", "debt", "kind", "life", "pool", "tried"],
    "evolution" => [
        "births", "debt", "elite", "grain", "improved_at", "isolated", "kind", "lexicase", "maxsize", "population",
        "recent", "spent",
    ],
    "matching" => ["calls", "cost", "debt", "depth", "done", "kind"],
    "tuning" => ["debt", "kind", "least", "mean", "path", "shape", "stale", "step", "tree"],
    "scout" => ["base", "debt", "hole", "kind", "search"],
    "shared" => ["kind", "seeker", "stepwise"],
    "stepwise" => [
        "debt", "failures", "kind", "limit", "number", "pending", "proposing_debt", "records", "thrift", "walk",
    ],
)

@testset "the checkpoint format" begin
    X = uniform(40, (1, 3))
    y, loss = sin.(X[:, 1] .^ 3), black_box(errors -> sum(abs, errors), language)
    problems = [regression(X, y), regression(X, y; language=language_of("max min", "")), regression(X, y; loss)]
    states = [snapshot(searched(problem; steps=1)) for problem in problems]
    for state in states
        @test is_plain(state)
        @test keys_of(state) == [
            "archive", "audited_loss", "evaluations", "guesses", "improved_at", "islands", "reserve", "sample",
            "satisfied_at", "seed", "steps",
        ]
        @test keys_of(state["sample"]) == ["changed_at", "hard_rows", "size"]
        @test keys_of(state["archive"][1]) == ["complexity", "loss", "merit", "tree"]
    end
    outer = [island for state in states for island in state["islands"]]
    inner = [get(island, key, nothing) for island in outer for key in ("seeker", "stepwise")]
    islands = Dict(island["kind"] => island for island in [outer; inner] if island !== nothing)
    @test Dict(kind => keys_of(island) for (kind, island) in islands) == ISLAND_KEYS
    @test keys_of(islands["explorer"]["life"]) ==
          ["allowance", "number", "palette", "patience", "promising", "record", "relative", "tier"]
end

end
