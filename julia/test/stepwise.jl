@isdefined(Support) || include("support/Support.jl")

module StepwiseTests

using Random, Test, ..Support
using LawSearch: Bernoulli, Rules, conclude, description_length, new_search, restore, score, snapshot, step!
using LawSearch.Inference: form_price, operator_set, regression_price, wildness_price
using LawSearch.Optimize: optimize_constants
using LawSearch.Stepwise: Workspace, dropping_costs, linearize!, tidied, with_main_effect, with_one_origin
using LawSearch.Stepwise: working_sample

const language = language_of("+ - * /", "exp")

@testset "tidying keeps a tree's values and adds no node, seed $seed" for seed in 1:30
    X = uniform(20, (1, 2), (1, 2); seed)
    problem, given = regression(X, X[:, 1]; language), random_tree(Xoshiro(seed), language_of("+ - * /", ""), 2, 4)
    tidy = tidied(job_of(problem), operator_set(problem), given)
    @test length(tidy) <= length(given)
    @test values_on(language, tidy, X) ≈ values_on(language, given, X) nans = true
end

@testset "a sum's first constant takes the pooled values of the rest" begin
    problem = regression([1.0 1.0; 2.0 2.0], [1.0, 2.0]; language, rules=Rules(; levels=[2, 2]))
    moved = with_one_origin(operator_set(problem), tree(language, :(1.5[x1] - 4.0[x2])))
    @test [constant.pooled for constant in constants_of(moved)] == [-2.5, 0.0]
end

@testset "score and Wald tests are those of least squares, seed $seed" for seed in 1:3
    rng = Xoshiro(seed)
    X = randn(rng, 200, 4)
    y = X * [1.0, 0.3, 0.6, 0.0] .+ 2 .+ randn(rng, 200)
    problem, squares = regression(X, y; language), A -> sum(abs2, y - A * (A \ y))
    job, space = job_of(problem), Workspace(problem, working_sample(problem, 2048))
    a, b, c = [X[:, 1:2] ones(200)] \ y
    @test linearize!(space, job, tree(language, :($a * x1 + $b * x2 + $c)))
    gain = 100 * (squares([X[:, 1] ones(200)]) / squares([X[:, 1:2] ones(200)]) - 1)
    @test dropping_costs(space)[2] ≈ gain rtol = 1e-4
    A = [X[:, 1:3] ones(200)]
    @test values_on(language, with_main_effect(space, job), X) ≈ A * (A \ y) rtol = 1e-6
end

@testset "many weak effects cost less together than as parts of a law" begin
    X = randn(Xoshiro(0), 300, 8)
    problem = regression(X, vec(sum(X; dims=2)) + 6randn(Xoshiro(1), 300); language)
    function saving(count::Int)
        line = tree(language, Expr(:call, :+, 0.1, (:($(1 + j / 70) * $(Symbol(:x, j))) for j in 1:count)...))
        form = form_price(problem, line)
        return form - regression_price(problem, line, form, score(job_of(problem).scorer, line), 300)
    end
    @test saving(1) == 0 && saving(8) > 20
end

@testset "a pole just beyond the rows is charged only to a formula that approximates" begin
    X = uniform(200, (1, 2))
    price(noise) = let y = 1 ./ (2.05 .- X[:, 1]) + noise * randn(Xoshiro(1), 200)
        problem, pole = regression(X, y; language), tree(language, :(1.0 / (2.05 - x1)))
        wildness_price(job_of(problem), pole, score(job_of(problem).scorer, pole), 200)
    end
    @test price(0.01) == 0 && price(1.0) > 5
end

@testset "a border that separates two classes beats one that is misplaced" begin
    X = randn(Xoshiro(0), 80, 1)
    problem = regression(X, Float64.(X[:, 1] .> 0.4); language, loss=Bernoulli())
    function nats(guess)
        fitted = optimize_constants(job_of(problem), tree(language, guess))
        @test all(c -> abs(c) < 1000, constants_of(fitted))
        return description_length(problem, fitted, score(job_of(problem).scorer, fitted), false)
    end
    @test nats(:(1.1 * x1 - 0.3)) < nats(:(1.1 * x1)) - 10
end

@testset "a wide table gets all its effects, and the search resumes as it would have gone on" begin
    rng = Xoshiro(0)
    X = randn(rng, 600, 30)
    truth = X[:, 1:16] * (1 .+ rand(rng, 16)) + X[:, 20] .* X[:, 21]
    problem = regression(X, truth + 0.5randn(rng, 600); language, rules=Rules(; maxsize=100))
    search = searched(problem; steps=8)
    resumed = restore(problem, snapshot(search))
    @test snapshot(step!(resumed)) == snapshot(step!(search))
    best = argmin(member -> description_length(problem, member.tree, member.loss, false), conclude(search).front)
    @test sum(abs2, values_on(language, best.tree, X) - truth) / 600 < 0.03
end

end
