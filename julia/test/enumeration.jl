@isdefined(Support) || include("support/Support.jl")

module EnumerationTests

using Random, Test, ..Support
using LawSearch.Expressions: Domain, Language, Node
using LawSearch.Evaluation: evaluate
using LawSearch.Problems: Rules, Scorer, is_well_formed, score
using LawSearch.Jobs: has_exact, work!
using LawSearch.Enumeration: Batch, Entries, Groups, JoinIsland, append_entry!, current_bank, entry_count
using LawSearch.Enumeration: group!, load_tuples!, members, with_best_entry

entries_of(bank) = [append_entry!(Node[], bank, entry) for entry in 1:entry_count(bank)]

@testset "the bank holds a smallest expression for each output" begin
    # Independent answer: the least size of each truth table of two inputs, by closure.
    least = Dict(0b1100 => 1, 0b1010 => 1)
    for _ in 1:4, (a, m) in collect(least), (b, n) in collect(least)
        for (table, size) in ((~a & 0xf, m + 1), (a & b, m + n + 1), (a | b, m + n + 1))
            least[table] = min(get(least, table, size), size)
        end
    end
    problem = task(logic(nothing), &, grid(0:1, 0:1), miss)
    bank = current_bank(job_of(problem))
    found = Dict{UInt8,Int}()
    for entry in 1:entry_count(bank)
        tree = append_entry!(Node[], bank, entry)
        values, _ = evaluate(problem.language, tree, reduce(hcat, problem.data.columns))
        table = sum(value.n << (row - 1) for (row, value) in enumerate(values))
        @test length(tree) < get(found, table, typemax(Int))
        found[table] = length(tree)
    end
    @test found == least
end

polynomial(x) = mod(7x^3 + 13x^2 + 5x + 9, 31)
modular_task(law; options...) = task(modular(Val(31)), law, grid(0:30), miss; options...)

@testset "the bank's values are those of its entries, which keep the caps" begin
    rules = Rules(; maxsize=7, nesting_caps=[(2, 2, 0)])
    problem = modular_task(polynomial; rules)
    bank = current_bank(job_of(problem))
    probes, entries = reduce(hcat, bank.probes.columns), entries_of(bank)
    @test length(entries) > 500
    @test all(entry -> length(entry) <= 7 && is_well_formed(rules, problem.language, entry), entries)
    @test all(i -> values_on(problem.language, entries[i], probes) == getindex.(bank.values, i), eachindex(entries))
    @test bank.sizes == length.(entries)
end

@testset "only operators that commute lose their swapped calls" begin
    X = uniform(20, (1, 2), (1, 2))
    bank = current_bank(job_of(regression(X, X[:, 1]; language=language_of("max - min", "")); step=2))
    @test bank.commutes == [true, false, true]
end

@testset "the bank follows from the step alone" begin
    problem = modular_task(polynomial)
    early = entries_of(current_bank(job_of(problem)))
    @test entry_count(current_bank(job_of(problem; step=2))) > length(early)
    @test entries_of(current_bank(job_of(problem))) == early
end

@testset "groups and tuples agree with brute force" begin
    keys, entries, groups = rand(Xoshiro(0), UInt32.(64 .* (1:9)), 40), Entries(3:40), Groups()
    group!(groups, keys, entries)
    @test members(groups, entries) == [filter(entry -> keys[entry] == key, entries) for key in unique(keys[entries])]
    sets, batch = [Entries(1:7), Entries(11:23), Entries(31:41)], Batch(modular_task(polynomial))
    expected = vec(collect(Iterators.product(sets...)))
    load_tuples!(batch, sets, 600)
    @test collect(zip(batch.fillings...))[1:(batch.count)] == expected[601:end]
end

@testset "a join of $calls calls finds a law beyond the bank" for (calls, expression) in Any[
    1 => :(f2(f2(f1(x1, x2), f1(x1, x3)), f2(f1(x2, x3), x1))),
    2 => :(f1(f2(f2(f1(x1, x2), x3), f2(f1(x2, x3), x1)), x2)),
]
    language = Language(Domain(; type=Number64), modular(Val(31)).operators)
    rows = drawn_rows(rng -> rand(rng, 0:30), 3, 80)
    law(row...) = values_on(language, expression, Number64.(hcat(row...)))[1].n
    problem = task(language, law, rows, miss; tuning=Dict{String,Any}("highest_cost" => calls == 1 ? 7 : 5))
    job = job_of(problem; work=1e9)
    @test all(entry -> score(job.scorer, entry) > 0, entries_of(current_bank(job)))
    work!(JoinIsland(calls), job)
    @test has_exact(job) && length(job.archive[end].tree) <= length(tree(language, expression))
end

@testset "replacement finds the entry that mends a tree" begin
    problem = modular_task(x -> mod((x * x + 5) * (x * x * x + 3) * x, 31))
    job = job_of(problem)
    bank, flawed = current_bank(job), tree(problem, :(f2(f2(f1(f2(x1, x1), 5), f1(f2(f2(x1, x1), x1), 4)), x1)))
    children = [with_best_entry(job, bank, Scorer(problem, bank.probes), flawed) for _ in 1:300]
    @test score(job.scorer, flawed) > 0.5
    @test any(child -> child !== nothing && score(job.scorer, child) == 0, children)
end

end
