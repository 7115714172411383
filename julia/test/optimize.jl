@isdefined(Support) || include("support/Support.jl")

module OptimizeTests

using Random, Test, ..Support
using LawSearch.Expressions: Coordinates
using LawSearch.Losses: LinkedLoss, SquaredError
using LawSearch.Problems: Rules, Units, score
using LawSearch.Jobs: Deadline
using LawSearch.Optimize: bfgs, cholesky!, evolution_strategy, fold_constants, hill_climb, hold!
using LawSearch.Optimize: inverse_hessian!, levenberg_marquardt!, loss_at!, optimize_constants, short_decimal
using LawSearch.Optimize: simple_number, solve_cholesky!, with_system

const language = language_of("+ - * / ^", "neg square sqrt exp log sin cos")
const X = uniform(400, (0.5, 3))
const x, noise = X[:, 1], randn(Xoshiro(6), 400)

on_tape(X, y; weights=nothing) = regression(X, y; language, weights)
by_differences(X, y; weights=nothing) = template(identity, X, y; language, weights)
const SYSTEMS = Any[on_tape, by_differences]

optimized(problem, expression) = constants_of(optimize_constants(job_of(problem), tree(problem, expression)))

"Call `f` with the least-squares system of a tree on all rows, and the tree's constants."
function with_point(@nospecialize(f), problem, expression)
    coordinates = Coordinates(problem.language, tree(problem, expression))
    return with_system(job_of(problem), coordinates, problem.data, SquaredError()) do system
        f(system, copy(coordinates.origin))
    end
end

function fitted(problem, expression; iterations=60, held=nothing)
    return with_point(problem, expression) do system, point
        held === nothing || copy!(system.held, held)
        loss = levenberg_marquardt!(system, point; iterations, tolerance=1e-12)
        return point, loss
    end
end

@testset "Cholesky solves as LinearAlgebra does" begin
    rng = Xoshiro(0)
    A, b = randn(rng, 12, 7), randn(rng, 7)
    factor = A'A
    @test cholesky!(factor, 7)
    @test solve_cholesky!(copy(b), factor) ≈ (A'A) \ b
    @test !cholesky!([1.0 2.0; 2.0 1.0], 2)
end

const SIX_TERMS = :(1.1 + 1.1 * x1 + 1.1 * sin(x1) + 1.1 * cos(x1) + 1.1 / x1 + 1.1 * sin(square(x1)))
six_columns(x) = [one.(x) x sin.(x) cos.(x) inv.(x) sin.(x .^ 2)]

@testset "Levenberg–Marquardt $make" for make in SYSTEMS
    @testset "weighted linear least squares on $rows rows" for rows in (60, 10_700)
        wide, rng = uniform(rows, (0.5, 9)), Xoshiro(1)
        y, weights = randn(rng, rows), rand(rng, rows)
        A, b = sqrt.(weights ./ sum(weights)) .* six_columns(wide[:, 1]), sqrt.(weights ./ sum(weights)) .* y
        point, loss = fitted(make(wide, y; weights), SIX_TERMS)
        @test point ≈ A \ b rtol = 1e-4
        @test loss ≈ sum(abs2, A * (A \ b) - b)
        @test with_point(inverse_hessian!, make(wide, y; weights), SIX_TERMS) ≈ inv(A'A) rtol = 1e-4
    end
    @test fitted(make(X, 2.7 .* exp.(-1.37 .* x) .+ 0.4), :(1.0 * exp(-0.3 * x1) + 1.0))[1] ≈ [2.7, -1.37, 0.4]
    # The first undamped step leaves the logarithm's domain.
    @test fitted(make(X, log.(x .- 0.45)), :(log(x1 + 5.0)))[1] ≈ [-0.45]
    @test fitted(make(1e12 .* X, sin.(1.3 .* x)), :(sin(1.1e-12 * x1)))[1] ≈ [1.3e-12]
    @test fitted(make(X, 2 .* x .+ 0.7), :(1.0 * x1 + 0.0))[1] ≈ [2, 0.7]
    @test fitted(make(X, 2 .* x), :(1.0 * x1 + 0.7); held=[false, true])[1] ≈ [x \ (2 .* x .- 0.7), 0.7]
    @test prod(fitted(make(X, 6 .* x), :(1.1 * x1 * 1.3))[1]) ≈ 6
    @test fitted(make(X, x), :(log(x1 - 1.0))) == ([1.0], Inf)
    inverse = with_point(inverse_hessian!, make(X, x), :(1.1 * x1 + (x1 - x1) * 1.3))
    @test isapprox(inverse[1, 1], 400 / (x'x); rtol=1e-5) && inverse[2, 2] == Inf
end

@testset "variable projection solves for the linear constants alone" begin
    y, A = sin.(x), [exp.(-0.7 .* x) ones(400)]
    point, loss = with_point(on_tape(X, y), :(5.0 * exp(-0.7 * x1) + 9.0)) do system, point
        return point, loss_at!(system, point)
    end
    @test point[2] == -0.7 && point[[1, 3]] ≈ A \ y
    @test loss ≈ sum(abs2, A * (A \ y) - y) / 400
end

@testset "holding constants gives the constrained least squares" begin
    A, b = randn(Xoshiro(2), 30, 4), randn(Xoshiro(3), 30)
    point, inverse = A \ b, inv(A'A)
    hold!(point, inverse, 2, 0.5)
    hold!(point, inverse, 3, -1.0)
    rest = A[:, [1, 4]]
    @test point[2:3] == [0.5, -1] && point[[1, 4]] ≈ rest \ (b - 0.5A[:, 2] + A[:, 3])
    @test inverse[[1, 4], [1, 4]] ≈ inv(rest'rest)
end

@testset "constants $make" for make in SYSTEMS
    weights, y = rand(Xoshiro(7), 400), 1.234 .* x .+ 5.678 .+ noise
    expected = (sqrt.(weights) .* [x ones(400)]) \ (sqrt.(weights) .* y)
    @test optimized(make(X, y; weights), :(1.1 * x1 + 1.1)) ≈ expected rtol = 1e-6
    @test optimized(make(X, 2.2 .* x .^ 4.37), :(1.0 * x1^5.0)) == [2.2, 4.37]
    # Rounding in the large rows hides the second constant from plain least squares.
    wide = reshape(exp10.(range(-2, 5; length=300)), :, 1)
    @test optimized(make(wide, vec(wide .^ 4 .+ 3.7 ./ wide)), :(square(square(x1)) + 1.1 / x1)) ≈ [3.7]
end

@testset "constants under other losses" begin
    @test optimized(on_tape(X, 3.7e-20 .* exp.(-1.37 .* x)), :(1.1 * exp(-0.3 * x1))) == [3.7e-20, -1.37]
    skewed = exp.(noise[1:399])
    level = only(optimized(regression(X[1:399, :], skewed; loss=ABSOLUTE), 5.1))
    @test sum(abs, skewed .- level) ≈ sum(abs, skewed .- sort(skewed)[200]) rtol = 1e-4
    levels, weights = [1.3, 2.7, 3.1, 4.9, 8.3], [1.0, 1, 1, 1, 9]
    @test optimized(regression(X[1:5, :], levels; loss=ABSOLUTE, weights), 1.1) ≈ [8.3] rtol = 1e-3
    labels, logistic = ifelse.(1:400 .<= 290, 1.0, -1.0), LinkedLoss((margin, label) -> log1p(exp(-label * margin)))
    @test only(optimized(regression(X, labels; loss=logistic), 0.1)) ≈ log(290 / 110) rtol = 1e-3
end

@testset "snapping $make" for make in SYSTEMS
    across = noise .- x .* (x'noise) / (x'x)
    @test optimized(make(X, x ./ 3 .+ π), :(0.3 * x1 + 3.1)) == [1 / 3, Float64(π)]
    @test optimized(make(X, 0.5 .* x .+ 1e-3 .* (across .+ 0.01x)), :(0.3 * x1)) == [0.5]
    @test only(optimized(make(X, 0.5001 .* x .+ 1e-4 .* across), :(0.3 * x1))) ≈ 0.5001 atol = 1e-6
    @test only(optimized(make(X, 0.5001 .* x .+ 1e-4 .* across), :(0.5 * x1))) ≈ 0.5001 atol = 1e-6
    @test optimized(make(X, zeros(400)), 0.3) == [0.0]
    @test optimized(make(X, √2 .* x), :(0.3 * x1 + 0.3)) ≈ [√2, 0] atol = 1e-14
end

@testset "a constant that stands in two places takes its better-known value in both" begin
    A = [x .^ 6 sin.(5 .* x)]
    y = A * [1.23456789, -1.2346] + 0.01 .* (noise - A * (A \ noise))
    first_place, second_place = optimized(on_tape(X, y), :(1.1 * square(x1 * x1 * x1) + 1.1 * sin(5.0 * x1)))
    @test first_place ≈ 1.23456789 atol = 1e-5
    @test second_place ≈ -first_place atol = 1e-7
end

@testset "a number is simple only if chance would not have made it so" begin
    @test simple_number(0.7501, 1e-3, 1e-3) == 0.75 && simple_number(1.5708, 1e-4, 1e-4) == π / 2
    @test simple_number(0.7501, 1e-5, 1e-5) === simple_number(0.7501, 0.05, 0.05) === nothing
    @test short_decimal(6.6740001e-11, 1e-17, 1e-17) == 6.674e-11
    @test short_decimal(6.6740001e-11, 1e-14, 1e-14) === nothing
end

@testset "an exponent that the domain or the units fix stays as it is" begin
    signed = uniform(100, (-2, 2))
    @test optimized(on_tape(signed, 1.7 .* signed[:, 1] .^ 3), :(1.1 * x1^3.0)) == [1.7, 3]
    rules = Rules(; units=Units([dimension(1, 0)], dimension(2, 0), true))
    @test optimized(regression(X, x .^ 2.3; language, rules), :(1.1 * x1^2.0))[2] == 2
end

hiding(summary, y) = regression(X, zeros(400); language, loss=black_box(summary, language, y))
squares(errors) = sum(abs2, errors)

@testset "BFGS" begin
    y = 2.3 .* x .- 0.7 .+ noise
    line = tree(language, :(1.0 * x1 + 1.0))
    @test constants_of(bfgs(job_of(hiding(squares, y)), line; iterations=12)) ≈ [x ones(400)] \ y rtol = 1e-4
    job, decay = job_of(hiding(squares, 2.7 .* exp.(-1.37 .* x))), tree(language, :(1.0 * exp(-0.5 * x1)))
    @test constants_of(bfgs(job, decay; iterations=40)) ≈ [2.7, -1.37] rtol = 1e-4
    @test bfgs(job_of(hiding(squares, y); deadline=Deadline(0.0)), line; iterations=12) == line
    @test optimized(hiding(squares, 2 .* x .- 0.5), :(1.1 * x1 + 1.1)) == [2, -0.5]
end

@testset "the evolution strategy descends a staircase, where slopes are zero" begin
    problem = hiding(errors -> sum(floor.(1000 .* abs.(errors))), 2.3 .* x .- 0.7)
    start = tree(language, :(1.0 * x1 + 1.0))
    found = map(1:5) do seed
        line = evolution_strategy(job_of(problem, seed), start; generations=200, patience=40)
        isapprox(constants_of(line), [2.3, -0.7]; atol=4e-3)
    end
    @test count(found) >= 4
end

@testset "the evolution strategy learns the shape of a narrow valley" begin
    far = X .+ 1000
    problem = regression(far, zeros(400); language, loss=black_box(squares, language, 2.3 .* far[:, 1] .- 0.7))
    start = tree(language, :(1.0 * x1 + 1.0))
    found = count(1:5) do seed
        line = evolution_strategy(job_of(problem, seed), start; generations=400, patience=400)
        isapprox(constants_of(line), [2.3, -0.7]; atol=1e-3)
    end
    @test found >= 4
end

@testset "hill climbing finds a mask bit by bit" begin
    problem = task(words(), word -> word ⊻ 0x5a5a1234, drawn_rows(rng -> rand(rng, UInt32), 1, 20), wrong_bits)
    job, candidate = job_of(problem), tree(problem, :(f2(x1, 0)))
    losses = map(1:40) do _
        candidate = hill_climb(job, job.scorer, candidate)
        return score(job.scorer, candidate)
    end
    @test issorted(losses; rev=true) && unwrapped(candidate[2].value) == 0x5a5a1234
end

@testset "constants are folded where that is valid" begin
    folded(expression) = fold_constants(job_of(on_tape(X, x)), tree(language, expression))
    @test folded(:(sqrt(2.0 + 7.0) * x1 - square(2.0))) == tree(language, :(3.0 * x1 - 4.0))
    @test folded(:(x1 + log(1.0 - 2.0))) == tree(language, :(x1 + log(-1.0)))
end

end
