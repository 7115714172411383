language = language_of("+ - * / ^", "neg square cube sqrt inv exp log sin cos tanh asin")
constants(candidate) = [node.value for node in candidate if L.has_value(node)]

function refined(X, y, expression; weights=nothing, options...)
    problem = Problem(language, Dataset(X, y, weights); options...)
    return constants(L.refined(L.Job(SearchState(problem), 1), tree(language, expression)))
end

@testset "the Jacobian agrees with BigFloat differences" begin
    rng, X, compared = Xoshiro(5), uniform(8, (0.2, 0.9), (0.2, 0.9)), 0
    problem = Problem(language, Dataset(X, zeros(8)))
    tape = L.Tape(problem, L.ranking_sample(problem))
    for _ in 1:300
        candidate = L.released(_ -> true, random_tree(rng, language, 2, 3))
        L.forward!(tape, L.load!(tape, candidate)) < 1e4 && L.backward!(tape) || continue
        for (k, i) in enumerate(tape.free)
            moved(step) = setindex!(copy(candidate), constant(big(candidate[i].value) + step), i)
            at(step) = reference(language, moved(step), big.(X[1, :]))
            slope = (at(big(1e-30)) - at(big(0))) / 1e-30
            @test L.jacobian_column(tape, k)[1] * √8 ≈ slope rtol = 1e-3 atol = 1e-6
            compared += 1
        end
    end
    @test compared > 50
end

X = uniform(400, (0.5, 3))
x, noise = X[:, 1], randn(Xoshiro(6), 400)

@testset "constants" begin
    weights, y = rand(Xoshiro(7), 400), 1.234 .* x .+ 5.678 .+ noise
    @test refined(X, y, :(1.1 * x1 + 1.1); weights) ≈ (sqrt.(weights) .* [x ones(400)]) \ (sqrt.(weights) .* y)
    @test refined(X, 3.7e-20 .* exp.(-1.37 .* x), :(1.1 * exp(-0.3 * x1))) == [3.7e-20, -1.37]
    odd = exp.(noise[1:399])
    level = only(refined(X[1:399, :], odd, 5.1; loss=Elementwise((p, t) -> abs(p - t))))
    @test sum(abs, odd .- level) ≈ sum(abs, odd .- sort(odd)[200]) rtol = 1e-4
end

@testset "snapping" begin
    @test refined(X, x ./ 3 .+ π, :(0.3 * x1 + 3.1)) == [1 / 3, Float64(π)]
    @test refined(X, 0.5 .* x .+ 1e-3 .* (noise .- x .* (x' * noise) / (x' * x) .+ 0.01x), :(0.3 * x1)) == [0.5]
    @test only(refined(X, 0.5001 .* x .+ 1e-4 .* noise, :(0.3 * x1))) ≈ 0.5001 atol = 2e-5
    @test refined(X, zeros(400), 0.3) == [0.0]
end

@testset "poles" begin
    problem = Problem(language, Dataset(X, x))
    @test L.has_pole(problem, tree(language, :(1.0 / square(x1 - 1.7))))
    @test !L.has_pole(problem, tree(language, :(1.0 / (x1 - 0.2))))
end
