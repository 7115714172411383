module ValueTests

using LawSearch, Random, Test
using LawSearch: Job

include("tasks.jl")

"Whether the best equation equals `law` on rows that the search never saw."
function holds(search, law, rows; same=isequal)
    fresh = task(search.problem.language, law, rows, miss).data
    values, valid = evaluate(search.problem.language, front(search)[end].tree, reduce(hcat, fresh.columns))
    return valid && all(same.(unwrapped.(values), unwrapped.(fresh.y)))
end

best(search) = front(search)[end]

@testset "the bank holds a smallest expression for each output" begin
    # Independent answer: the least size of each truth table of two inputs, by closure.
    least = Dict(0b1100 => 1, 0b1010 => 1)
    for _ in 1:4, (a, m) in collect(least), (b, n) in collect(least)
        for (table, size) in ((~a & 0xf, m + 1), (a & b, m + n + 1), (a | b, m + n + 1))
            least[table] = min(get(least, table, size), size)
        end
    end
    problem = task(logic(nothing), &, grid(0:1, 0:1), miss)
    bank = LawSearch.current_bank(Job(SearchState(problem), 1))
    found = Dict{UInt8,Int}()
    for entry in 1:LawSearch.entry_count(bank)
        tree = LawSearch.append_entry!(Node[], bank, entry)
        values, _ = evaluate(problem.language, tree, reduce(hcat, problem.data.columns))
        table = sum(value.n << (row - 1) for (row, value) in enumerate(values))
        @test length(tree) < get(found, table, typemax(Int))
        found[table] = length(tree)
    end
    @test found == least
end

@testset "a join finds a modular polynomial with no slope to climb" begin
    law(x) = mod(7x^3 + 13x^2 + 5x + 9, 31)
    rows = shuffle(Xoshiro(0), vec(grid(0:30)))
    @test holds(searched(task(modular(Val(31)), law, rows[1:20], miss); steps=12), law, rows[21:end])
end

@testset "a multiplexer, without constants" begin
    search = searched(task(logic(nothing), (a, b, d...) -> d[1 + a + 2b], grid(fill(0:1, 6)...), miss); steps=6)
    @test best(search).loss == 0
    @test !any(LawSearch.has_value, best(search).tree)
end

@testset "a mask that no draw gives is found bit by bit" begin
    law(x) = (x >> 1) & 0x55555555
    rows = random_rows(rng -> rand(rng, UInt32), 1, 300)
    @test holds(searched(task(words(), law, rows[1:150], wrong_bits); steps=6), law, rows[151:end])
end

@testset "vector constants are fitted, and rounding earns no larger row" begin
    law(q, u) = q .* ([1.5, -0.3, 0.7] + cross3(u, [0.2, 2.1, -1.0]))
    rows = random_rows(rng -> randn(rng, 3), 2, 80)
    search = searched(task(triples(), law, rows[1:40], distance); steps=12)
    @test holds(search, law, rows[41:end]; same=isapprox)
    @test best(search).complexity == 7
    @test count(member -> member.loss < 1e-20, front(search)) == 1
end

@testset "an operator that throws on some values costs only those candidates" begin
    language = language_of(Number64, rng -> rand(rng, 0:9), (2, div), (2, -))
    search = searched(task(language, (a, b) -> (a - 7) ÷ b, grid(0:20, 1:5), distance); steps=3)
    @test (best(search).loss, best(search).complexity) == (0, 5)
    @test language.failures["f1"] isa DivideError
end

@testset "strings do not grow without bound where the loss is flat" begin
    language = language_of(Text, rng -> rand(rng, ("a", "b")), (2, *))
    search = searched(task(language, s -> "?" * s, [["p"], ["q"], ["r"], ["s"]], miss); steps=1)
    trees = [member.tree for island in search.islands if island isa LawSearch.GeneticIsland for member in island.population]
    @test maximum(node -> LawSearch.has_value(node) ? length(node.value.text) : 0, reduce(vcat, trees)) < 1000
end

@testset "every proposer keeps the rules" begin
    rules = Rules(; maxsize=11, maxdepth=4, argument_caps=Dict(2 => [1, -1]), nesting_caps=[(2, 2, 0)])
    problem = task(modular(Val(17)), x -> mod(x^3 + 2, 17), grid(0:16), distance; rules, effort=0.3)
    search = searched(problem; steps=2)
    @test best(search).loss > 0
    @test all(member -> LawSearch.obeys_rules(problem, member.tree), front(search))
end

@testset "a population outlasts a change of rules only if it keeps them" begin
    with_limit(maxsize) = task(modular(Val(17)), x -> mod(x^5 + 2, 17), grid(0:16), distance; rules=Rules(; maxsize))
    saved = snapshot(searched(with_limit(7); steps=1))
    members(maxsize) = sum(rescore!(restore(with_limit(maxsize), saved), true).islands) do island
        island isa LawSearch.GeneticIsland ? length(island.population) : 0
    end
    @test members(9) > 0 == members(1)
end

@testset "numbers without arithmetic" begin
    X = 3randn(Xoshiro(0), 60, 3)
    language = Language(numbers(Float64), [builtin("max", 2), builtin("min", 2)])
    search = searched(Problem(language, Dataset(X, max.(min.(X[:, 1], 1.37), min.(X[:, 2], X[:, 3])))); steps=6)
    @test best(search).loss < 1e-20
    @test best(search).complexity == 7
end

const ARITHMETIC = Language(numbers(Float64), [builtin("+", 2), builtin("*", 2), builtin("cos", 1)])

"An objective that hides its targets from the search."
function hidden(compare, X, y)
    return Objective((tree, _) -> sum(compare.(first(evaluate(ARITHMETIC, tree, X)), y)))
end

@testset "the evolution strategy descends a staircase, where slopes are zero" begin
    X = randn(Xoshiro(0), 30, 1)
    loss = hidden((a, b) -> floor(1000abs(a - b)), X, 2.3 .* X[:, 1] .- 0.7)
    job = Job(SearchState(Problem(ARITHMETIC, Dataset(X, zeros(30)); loss)), 1)
    line = [constant(1.0), variable(1), call(2, 2), constant(1.0), call(1, 2)]
    for _ in 1:3
        line = LawSearch.evolution_strategy(job, line; generations=200, patience=40)
    end
    @test [line[1].value, line[4].value] ≈ [2.3, -0.7] atol = 2e-3
end

@testset "least squares proposes constants for an objective that has targets" begin
    X = 2randn(Xoshiro(0), 50, 2)
    y = 2.5382 .* cos.(X[:, 2]) .+ X[:, 1] .^ 2 .- 0.5
    problem = Problem(ARITHMETIC, Dataset(X, y); loss=hidden((a, b) -> abs(a - b), X, y))
    @test best(searched(problem; steps=200)).loss < 1e-6
end

@testset "a restored search goes on as the original does" begin
    X = randn(Xoshiro(0), 20, 1)
    problems = [
        () -> task(words(), (x, y) -> x * y, grid(0:15, 0:15), wrong_bits; effort=0.3),
        () -> task(triples(), u -> sin.(u), random_rows(rng -> randn(rng, 3), 1, 30), distance; effort=0.2),
        () -> Problem(ARITHMETIC, Dataset(X, zeros(20)); loss=hidden((a, b) -> abs(a - b), X, exp.(X[:, 1])), effort=4),
    ]
    for make in problems
        original = searched(make(); steps=2, seed=7)
        restored = restore(make(), snapshot(original))
        foreach(search -> foreach(_ -> step!(search), 1:2), (original, restored))
        @test isequal(snapshot(restored), snapshot(original))
    end
end

end
