@isdefined(Support) || include("support/Support.jl")

module LevelTests

using LinearAlgebra, Random, Test, ..Support
using LawSearch: Rules, Scorer, assess, conclude, from_plain, new_search, restore, score, snapshot, step!
using LawSearch: to_plain
using LawSearch.Expressions: is_by_level
using LawSearch.Problems: whole_levels
using LawSearch.Optimize: ArrowEquations, add_row!, half_log_determinant, inverse_root, is_solved!, offsets_nats
using LawSearch.Optimize: optimize_constants, solve!, with_level_fit, without_weak_effects
using LawSearch.LevelSearch: has_twin_effect, without_spent_effects

const language = language_of("+ - * /", "exp")

@testset "arrow equations agree with dense ones, seed $seed" for seed in 1:5
    rng = Xoshiro(seed)
    width, count, border = rand(rng, 1:3), rand(rng, 2:6), rand(rng, 1:4)
    equations, J, residuals = ArrowEquations(width, count, border), zeros(40, width * count + border), randn(rng, 40)
    for row in 1:40
        block, own, shared = rand(rng, 1:count), randn(rng, width), randn(rng, border)
        J[row, (block - 1) * width .+ (1:width)], J[row, (end - border + 1):end] = own, shared
        add_row!(equations, block, own, collect(1:border), shared, residuals[row])
    end
    A = J'J + Diagonal(rand!(rng, equations.penalties))
    @test solve!(_ -> 0.0, equations)
    @test equations.move ≈ A \ (J' * residuals)
    @test half_log_determinant(equations, size(A, 1)) ≈ logdet(A) / 2
    together = [1:width; (width * count + 1):size(A, 1)]
    @test (inverse_root(equations) * inverse_root(equations)')[together, together] ≈ inv(A)[together, together]
end

"Rows of `x1` and a level's code in `x2`, with `law(x, size)` for a size that varies by level."
function grouped(law, levels::Int, rows::Int; noise=0.05, seed=0, options...)
    rng, codes = Xoshiro(seed), repeat(1:levels, rows)
    x, sizes = 0.1 .+ 8rand(rng, length(codes)), 1 .+ 0.25randn(rng, levels)
    y = law.(x, sizes[codes]) + noise * randn(rng, length(x))
    return regression([x codes], y; language, rules=Rules(; levels=[0, levels]), options...)
end

@testset "a constant by level is the analysis of variance of a balanced design" begin
    problem = grouped((_, size) -> size, 8, 5; noise=0.3)
    table = reshape(problem.data.y, 8, 5)
    means = vec(sum(table; dims=2)) / 5
    between, within = 5sum(abs2, means .- sum(means) / 8) / 7, sum(abs2, table .- means) / 32
    fitted = optimize_constants(job_of(problem), tree(problem, :(2.2[x2])))
    (; pooled, spread, offsets), (; errors) = fitted[1].value, assess(problem, fitted, false)
    @test pooled ≈ sum(means) / 8 rtol = 1e-6
    @test spread ≈ sqrt((between - within) / 5) rtol = 0.01
    @test offsets ≈ (1 - within / between) .* (means .- pooled) rtol = 0.01
    @test errors.standard_errors[1] ≈ sqrt(between / 40) rtol = 0.01
    @test errors.levels.standard_errors[1][end] ≈ hypot(errors.standard_errors[1], spread) rtol = 1e-6
    @test from_plain(language, to_plain(language, fitted))[1].value.offsets == offsets
end

@testset "the offsets' price is that of the marginal likelihood" begin
    problem = grouped((x, size) -> size * x + 2.3, 6, 4; noise=0.3)
    fitted = optimize_constants(job_of(problem), tree(problem, :(1.1[x2] * x1 + 2.2)))
    (x, codes), (; y) = problem.data.columns, problem.data
    with_level_fit(job_of(problem), fitted, problem.data) do fit, point
        @test is_solved!(fit, point)
        covariance = I + (x * x') .* (codes .== codes') ./ (24fit.effects[1].penalty)
        errors = y - (point[end - 1] * x .+ point[end])
        expected = 12log(errors' * (covariance \ errors) / 24) + logdet(covariance) / 2
        @test 12log(fit.loss) + offsets_nats(fit, point) ≈ expected atol = 0.01
    end
end

@testset "only the constants that vary keep their levels, seed $seed" for seed in 1:5
    problem = grouped((x, size) -> 5 * x / (1.5size + x), 15, 8; seed)
    kept = without_weak_effects(job_of(problem), tree(problem, :(4.4[x2] * x1 / (1.2[x2] + x1))), 3.0)
    @test findall(is_by_level, kept) == [4]
end

@testset "crossed levels are fitted together, with one scale between them" begin
    rng = Xoshiro(0)
    X, a, b = Float64[rand(rng, 1:9, 200) rand(rng, 1:4, 200)], 1 .+ rand(rng, 9), 1 .+ rand(rng, 4)
    truth = a[Int.(X[:, 1])] .* b[Int.(X[:, 2])]
    problem = regression(X, truth + 0.01randn(rng, 200); language, rules=Rules(; levels=[9, 4]))
    fitted = optimize_constants(job_of(problem), tree(problem, :(2.2[x1] * 1.0[x2])))
    (; errors) = assess(problem, fitted, false)
    @test values_on(language, fitted, X) ≈ truth rtol = 0.003
    @test isnan.(errors.standard_errors) == [false, true] && all(isfinite, reduce(vcat, errors.levels.standard_errors))
    @test !has_twin_effect(problem, fitted) && has_twin_effect(problem, tree(problem, :(2.2[x1] * 1.3)))
end

@testset "a dropped effect leaves no trace" begin
    @test without_spent_effects(language, tree(language, :(1.0 * (x1 + 0.0) + 1.0))) == tree(language, :(x1 + 1.0))
end

@testset "a sample has whole levels, and a larger one has those too" begin
    (; rules, data) = grouped((x, _) -> x, 300, 10)
    few, more = whole_levels(rules, data, 200), whole_levels(rules, data, 900)
    @test length(few) == 200 && length(unique(data.columns[2][few])) == 20 && issubset(few, more)
end

@testset "the search finds an exact law with its one varying constant, and resumes as it would have gone on" begin
    problem = grouped((x, size) -> 4.2 * exp(-0.3size * x), 7, 9; noise=0.0)
    search = step!(new_search(problem))
    resumed = restore(problem, snapshot(search))
    @test snapshot(step!(resumed)) == snapshot(step!(search))
    best = conclude(searched(problem)).front[end]
    @test best.loss < 1e-24 && best.complexity == 7 && count(is_by_level, best.tree) == 1
end

@testset "every level of a large table gets its value" begin
    problem = grouped((x, size) -> 3size * x, 1500, 8)
    best = argmin(member -> member.complexity * 1e-3 + member.loss, conclude(searched(problem; steps=2)).front)
    @test best.complexity == 4 && score(Scorer(problem, problem.data), best.tree) < 0.05^2
end

end
