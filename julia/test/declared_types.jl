@isdefined(Support) || include("support/Support.jl")

module DeclaredTypesTests

using Random, Test, ..Support
using LawSearch: Dataset, Language, Problem, Rules, builtin, evaluate, front, has_value, numbers, rescore!, restore
using LawSearch: snapshot, step!
using LawSearch.Problems: obeys_rules
using LawSearch.GeneticProgramming: GeneticIsland

"Whether the best equation equals `law` on rows that the search never saw."
function holds(search, law, rows; same=isequal)
    fresh = task(search.problem.language, law, rows, miss).data
    values, valid = evaluate(search.problem.language, front(search)[end].tree, reduce(hcat, fresh.columns))
    return valid && all(same.(unwrapped.(values), unwrapped.(fresh.y)))
end

best(search) = front(search)[end]

@testset "a join finds a modular polynomial with no slope to climb" begin
    law(x) = mod(7x^3 + 13x^2 + 5x + 9, 31)
    rows = shuffle(Xoshiro(0), vec(grid(0:30)))
    @test holds(searched(task(modular(Val(31)), law, rows[1:20], miss); steps=12), law, rows[21:end])
end

@testset "a multiplexer, without constants" begin
    search = searched(task(logic(nothing), (a, b, d...) -> d[1 + a + 2b], grid(fill(0:1, 6)...), miss); steps=6)
    @test best(search).loss == 0
    @test !any(has_value, best(search).tree)
end

@testset "a mask that no draw gives is found bit by bit" begin
    law(x) = (x >> 1) & 0x55555555
    rows = drawn_rows(rng -> rand(rng, UInt32), 1, 300)
    @test holds(searched(task(words(), law, rows[1:150], wrong_bits); steps=6), law, rows[151:end])
end

@testset "vector constants are fitted, and rounding earns no larger row" begin
    law(q, u) = q .* ([1.5, -0.3, 0.7] + cross3(u, [0.2, 2.1, -1.0]))
    rows = drawn_rows(rng -> randn(rng, 3), 2, 80)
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
    language = language_of(Phrase, rng -> rand(rng, ("a", "b")), (2, *))
    search = searched(task(language, s -> "?" * s, [["p"], ["q"], ["r"], ["s"]], miss); steps=1)
    trees = [member.tree for island in search.islands if island isa GeneticIsland for member in island.population]
    @test maximum(node -> has_value(node) ? length(node.value.text) : 0, reduce(vcat, trees)) < 1000
end

@testset "every proposer keeps the rules" begin
    rules = Rules(; maxsize=11, maxdepth=4, argument_caps=Dict(2 => [1, -1]), nesting_caps=[(2, 2, 0)])
    problem = task(modular(Val(17)), x -> mod(x^3 + 2, 17), grid(0:16), distance; rules, effort=0.3)
    search = searched(problem; steps=2)
    @test best(search).loss > 0 && length(front(search)) > 1
    @test all(member -> obeys_rules(problem, member.tree), front(search))
end

@testset "a population outlasts a change of rules only if it keeps them" begin
    with_limit(maxsize) = task(modular(Val(17)), x -> mod(x^5 + 2, 17), grid(0:16), distance; rules=Rules(; maxsize))
    saved = snapshot(searched(with_limit(7); steps=1))
    members(maxsize) = sum(rescore!(restore(with_limit(7), saved), with_limit(maxsize), true).islands) do island
        island isa GeneticIsland ? length(island.population) : 0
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

@testset "a restored search goes on as the original does" begin
    X, language = randn(Xoshiro(0), 20, 1), language_of("+ *", "cos")
    loss = black_box(errors -> sum(abs, errors), language, exp.(X[:, 1]))
    problems = [
        () -> task(words(), (x, y) -> x * y, grid(0:15, 0:15), wrong_bits; effort=0.3),
        () -> task(triples(), u -> sin.(u), drawn_rows(rng -> randn(rng, 3), 1, 30), distance; effort=0.2),
        () -> regression(X, zeros(20); language, loss, effort=4),
        () -> template(atan, X, sin.(5 .* X[:, 1])),
    ]
    for make in problems
        original = searched(make(); steps=2, seed=7)
        restored = restore(make(), snapshot(original))
        foreach(search -> foreach(_ -> step!(search), 1:2), (original, restored))
        @test isequal(snapshot(restored), snapshot(original))
    end
end

end
