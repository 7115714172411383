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
    extra = [L.BUILTIN_OPERATORS[rand(rng, 1:rand(rng, (16, length(L.BUILTINS))))] for _ in 1:rand(rng, 0:8)]
    language = Language(numbers(type), unique([builtin(rand(rng, ("+", "-")), 2); builtin("*", 2); extra]))
    weights = rand(rng) < 0.3 ? [1.0; rand(rng, (0.0, 1.0, 9.0), rows - 1)] : nothing
    dimension() = (Float64.(rand(rng, -1:1, 2))..., 0.0, 0.0, 0.0, 0.0, 0.0)
    units = rand(rng) < 0.2 ? Units([dimension() for _ in 1:count], dimension(), rand(rng, Bool)) : nothing
    loss = rand(rng) < 0.3 ? Elementwise((p, t, w=1.0) -> w * abs(Float64(p) - t)) : SquaredError()
    rules = Rules(; maxsize=rand(rng, (1, 5, 20, 45)), units)
    return X, Problem(language, Dataset(X, y, weights); loss, rules, effort=0.3)
end

function test_odd_table(seed)
    X, problem = odd_problem(Xoshiro(seed))
    (; y, weights), power = problem.data, problem.loss isa SquaredError ? 2 : 1
    shares = something(weights, ones(length(y)))
    for row in front(searched(problem; steps=4, seed))
        errors = Float64.(first(evaluate(problem.language, row.tree, X))) .- y
        @test row.loss ≈ sum(shares .* abs.(errors) .^ power) / sum(shares)
        @test L.obeys_rules(problem, row.tree)
    end
end

@testset "seed $seed" for seed in 1:40
    test_odd_table(seed)
end
