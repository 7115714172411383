@isdefined(Support) || include("support/Support.jl")

module OddTablesTests

using Random, Test, ..Support
using LawSearch: BUILTIN_OPERATORS, Dataset, Language, Problem, Rules, SquaredError, Units, assess, builtin, evaluate
using LawSearch: front, numbers
using LawSearch.Problems: obeys_rules

# Seeded odd tables and operator sets: the search must not throw, and must report true losses.

function odd_column(rng, rows)
    kind = rand(rng, 1:7)
    kind == 1 && return fill(rand(rng, (0.0, 1.0, -3.5)), rows)
    kind == 2 && return Float64.(rand(rng, -2:2, rows))
    kind == 3 && return Float64.(rand(rng, Bool, rows))
    kind == 4 && return 10.0 .^ (rand(rng, (1, 12)) .* (2 .* rand(rng, rows) .- 1))
    kind == 5 && return 1.7e9 .+ rand(rng, rows)
    return randn(rng, rows) .* 10.0^rand(rng, (0, 0, -15, 15))
end

function odd_problem(rng)
    type = rand(rng, (Float64, Float64, Float32))
    rows, count = rand(rng, (1, 2, 3, 7, 40, 200)), rand(rng, (1, 2, 3, 20))
    X = type.(reduce(hcat, [reshape(odd_column(rng, rows), :, 1) for _ in 1:count]))
    y = type.(rand(rng, Bool) ? odd_column(rng, rows) : X[:, 1] .* rand(rng, (1, -2.5)) .+ sin.(X[:, end]))
    extra = [BUILTIN_OPERATORS[rand(rng, 1:rand(rng, (16, length(BUILTIN_OPERATORS))))] for _ in 1:rand(rng, 0:8)]
    language = Language(numbers(type), unique([builtin(rand(rng, ("+", "-")), 2); builtin("*", 2); extra]))
    weights = rand(rng) < 0.3 ? [1.0; rand(rng, (0.0, 1.0, 9.0), rows - 1)] : nothing
    any_dimension() = dimension(rand(rng, -1:1), rand(rng, -1:1))
    units = rand(rng) < 0.2 ? Units([any_dimension() for _ in 1:count], any_dimension(), rand(rng, Bool)) : nothing
    loss = rand(rng) < 0.3 ? ABSOLUTE : SquaredError()
    rules = Rules(; maxsize=rand(rng, (1, 5, 20, 45)), units)
    return Problem(language, Dataset(X, y, weights); loss, rules, effort=0.3)
end

@testset "seed $seed" for seed in 1:40
    problem = odd_problem(Xoshiro(seed))
    (; columns, y, weights), power = problem.data, problem.criterion.loss isa SquaredError ? 2 : 1
    shares, members = something(weights, ones(length(y))), front(searched(problem; steps=3, seed))
    # Only where constants must be pure numbers may no tree have the target's unit.
    (; units) = problem.rules
    units !== nothing && units.dimensionless_constants || @test !isempty(members)
    for member in members
        errors = Float64.(first(evaluate(problem.language, member.tree, reduce(hcat, columns)))) .- y
        @test member.loss ≈ sum(shares .* abs.(errors) .^ power) / sum(shares)
        @test obeys_rules(problem, member.tree)
        @test assess(problem, member.tree, false).rows == length(y)
    end
end

end
