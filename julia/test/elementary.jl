ulps(value, exact) = Float64(abs(value - exact) / eps(abs(Float64(exact))))

function through_evaluator(name, xs)
    language = language_of("+", name)
    return first(evaluate(language, tree(language, Expr(:call, Symbol(name), :x1)), reshape(xs, :, 1)))
end

rng = Xoshiro(1)
magnitudes(low, high, count=3000) = 10.0 .^ (low .+ (high - low) .* rand(rng, count))
signed(xs) = xs .* rand(rng, (-1, 1), length(xs))
angles = [signed(magnitudes(-20, 6)); signed(magnitudes(6, 300, 200)); (1:997:600_000) .* (π / 2)]

@testset "$name is within 3 ulp of BigFloat" for (name, xs) in (
    "exp" => [signed(magnitudes(-20, 2.8)); range(-745, 709.7; length=3000)],
    "log" => [magnitudes(-323, 308); 1 .+ signed(magnitudes(-15, -0.1))],
    "sin" => angles,
    "cos" => angles,
    "tanh" => signed([magnitudes(-300, 3); magnitudes(-2, 1.5)]),
)
    @test maximum(ulps.(through_evaluator(name, xs), REFERENCE[name].(big.(xs)))) <= 3
end

@testset "edges" begin
    @test isequal(L.vector_exp.([-Inf, -800, 0, 709.79, Inf, NaN]), [0, 0, 1, Inf, Inf, NaN])
    @test isequal(L.vector_log.([-1, 0, 1, Inf, NaN]), [NaN, NaN, 0, Inf, NaN])
    @test isequal(L.vector_tanh.([-Inf, -0.0, Inf, NaN]), [-1, -0.0, 1, NaN])
    @test all(name -> all(isnan, through_evaluator(name, [Inf, -Inf, NaN])), ("sin", "exp", "log"))
    @test isequal(through_evaluator("log", [-1.0, -0.0, 0.0, 1.0]), [NaN, NaN, NaN, 0.0])
    @test isequal(through_evaluator("exp", [-800.0, 0.0, 710.0]), [0.0, 1.0, NaN])
end
