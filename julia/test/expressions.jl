@isdefined(Support) || include("support/Support.jl")

module ExpressionsTests

using Random, Test, ..Support
using LawSearch.Expressions: BUILTIN_OPERATORS, Coordinates, POWER_OF, argument_spans, builtin, fold, from_plain
using LawSearch.Expressions: is_exponent, map_scalars, parameter, rounding_error, shape_hash, spliced, to_plain, tree_at
using LawSearch.Expressions: tree_hash, tree_spans, vector_exp, vector_log, vector_tanh

language = language_of(; more=[builtin("fma", 3)])

@testset "spans and splices" begin
    whole = tree(language, :(fma(x1 + x2, 2.0, sin(x1))))
    @test argument_spans(whole, length(whole)) == [1:3, 4:4, 5:6]
    @test spliced(whole, 1:3, tree(language, :x2)) == tree(language, :(fma(x2, 2.0, sin(x1))))
    @test tree_spans([whole; tree(language, :(cos(x1))); parameter(1.0)]) == [1:7, 8:9]
end

@testset "plain data" begin
    rng = Xoshiro(2)
    for _ in 1:100
        original = random_tree(rng, language, 3, 4)
        @test from_plain(language, to_plain(language, original)) == original
    end
    @test to_plain(language, tree(language, :(x1 * 2.0))) == [["x", 0], ["c", 2.0], ["f", "*", 2]]
    @test_throws "lacks an argument" from_plain(language, [["x", 0], ["f", "*", 2]])
    @test_throws "not among the operators" from_plain(language, [["x", 0], ["f", "erf", 1]])
end

@testset "folds and hashes" begin
    a, b, c = (tree(language, expression) for expression in (:(x1 - 2.0), :(x1 - 3.0), :(2.0 - x1)))
    @test fold((_, sizes) -> 1 + sum(sizes), Int, [a; tree(language, :(sin(x1)))]) == [3, 2]
    @test shape_hash(a) == shape_hash(b) != shape_hash(c)
    @test tree_hash(copy(a)) == tree_hash(a) != tree_hash(b)
    powers = language_of("^ *", "")
    @test findall(i -> is_exponent(powers, tree(powers, :(2.0^x1 * 3.0)), i), 1:5) == [2]
end

@testset "constants as a point" begin
    complex = language_of("+ *", ""; type=ComplexF64)
    coordinates = Coordinates(complex, tree(complex, :($(1 + 2im) * x1 + $(3 + 4im))))
    @test coordinates.origin == [1, 2, 3, 4]
    @test constants_of(tree_at(coordinates, [1.0, 2, 5, 6])) == [1 + 2im, 5 + 6im]
    @test tree_at(coordinates, [1.0, NaN, 5, 6]) === nothing
    @test constants_of(map_scalars(-, complex, coordinates.tree)) == [-1 - 2im, -3 - 4im]
end

@testset "doubles that were singles have single precision, and short fractions do not" begin
    y = rand(Xoshiro(0), 50) .+ 1
    @test rounding_error(y) == rounding_error(collect(0:0.25:9)) < 1e-12
    @test eps(Float32) <= rounding_error(Float64.(Float32.(y))) == rounding_error(Float32.(y)) < 1e-6
end

"Points in each operator's domain, on both sides of zero and away from every kink."
function points_for(op)
    points = [collect(point) for point in Iterators.product(fill((-1.7, -0.6, 0.35, 0.8, 2.3), op.arity)...)]
    points = [point .+ 0.013 .* (1:(op.arity)) for point in vec(points)]
    return filter(point -> isfinite(op.f(point...)), points)
end

@testset "the record of $(op.name)" for op in BUILTIN_OPERATORS
    (; slopes, parity, inverse, units, power, divides, within_one, branch), points = op.properties, points_for(op)
    @test !isempty(points) && builtin(op.name, op.arity) === op
    @test op.f(Float32.(points[end])...) isa Float32
    @test all(x -> op.f(fill(x, op.arity)...) isa Float64, [-1e300, -1.0, 0.0, 1.0, Inf, NaN])
    slopes === nothing || @test length(slopes) == op.arity
    for point in points, (k, slope) in enumerate(something(slopes, ()))
        at(step) = op.f(setindex!(copy(point), point[k] + step, k)...)
        @test slope(at(0.0), point...) ≈ (at(1e-6) - at(-1e-6)) / 2e-6 rtol = 1e-6 atol = 1e-8
    end
    parity == 0 || @test op.f(-0.6) ≈ parity * op.f(0.6)
    units == POWER_OF && @test op.f(3 * 0.7) ≈ 3.0^power * op.f(0.7)
    divides && @test !(abs(op.f(ones(op.arity - 1)..., 1e-300)) < 100)
    within_one && @test isnan(op.f(1.1)) && isnan(op.f(-1.1)) && isfinite(op.f(-0.9))
    if inverse !== nothing
        undo, y = inverse[1], op.f(0.6)
        @test undo(y) ≈ 0.6
        # Only the size of this slope is used, as a weight.
        @test abs(inverse[2](y)) ≈ abs(undo(y + 1e-6) - undo(y - 1e-6)) / 2e-6 rtol = 1e-6
    end
    if branch !== nothing
        xs = collect(-4.9995:0.001:5)
        jumps = [op.f(a) * op.f(b) < -100 for (a, b) in zip(xs, xs[2:end])]
        @test any(jumps) && jumps == [branch(a) != branch(b) for (a, b) in zip(xs, xs[2:end])]
    end
end

@testset "operators that Base lacks" begin
    for (name, arguments, expected) in Any[
        ("erf", [1.0], 0.8427007929497149), ("erfc", [1.0], 0.15729920705028513), ("gamma", [0.5], √π),
        ("relu", [-2.0], 0), ("relu", [2.0], 2), ("atanh_clip", [2.5], atanh(0.5)), ("clipped_exp", [50.0], exp(10)),
        ("protected_log", [-2.0], log(2)), ("protected_sqrt", [-4.0], 2), ("protected_div", [3.0, 0.0], 3),
        ("cond", [1.0, 5.0], 5), ("cond", [0.0, 5.0], 0), ("logical_or", [-1.0, 2.0], 1), ("less", [1.0, 2.0], 1),
        ("logical_and", [-1.0, 2.0], 0), ("greater", [1.0, 1.0], 0), ("greater_equal", [1.0, 1.0], 1),
        ("less_equal", [2.0, 1.0], 0), ("^", [-2.0, 3.0], -8), ("^", [-2.0, 0.5], NaN), ("^", [0.0, -1.0], NaN),
    ]
        @test builtin(name, length(arguments)).f(arguments...) ≈ expected nans = true
    end
end

ulps(value, exact) = Float64(abs(value - exact) / eps(abs(Float64(exact))))

function through_evaluator(name, xs)
    language = language_of("+", name)
    return values_on(language, Expr(:call, Symbol(name), :x1), reshape(xs, :, 1))
end

rng = Xoshiro(1)
magnitudes(low, high, count=3000) = 10.0 .^ (low .+ (high - low) .* rand(rng, count))
with_signs(xs) = xs .* rand(rng, (-1, 1), length(xs))
angles = [with_signs(magnitudes(-20, 6)); with_signs(magnitudes(6, 300, 200)); (1:997:600_000) .* (π / 2)]

@testset "$name is within 3 ulp of BigFloat" for (name, xs) in (
    "exp" => [with_signs(magnitudes(-20, 2.8)); range(-745, 709.7; length=3000)],
    "log" => [magnitudes(-323, 308); 1 .+ with_signs(magnitudes(-15, -0.1))],
    "sin" => angles,
    "cos" => angles,
    "tanh" => with_signs([magnitudes(-300, 3); magnitudes(-2, 1.5)]),
)
    @test maximum(ulps.(through_evaluator(name, xs), REFERENCE[name].(big.(xs)))) <= 3
end

@testset "edges" begin
    @test isequal(vector_exp.([-Inf, -800, 0, 709.79, Inf, NaN]), [0, 0, 1, Inf, Inf, NaN])
    @test isequal(vector_log.([-1, 0, 1, Inf, NaN]), [NaN, NaN, 0, Inf, NaN])
    @test isequal(vector_tanh.([-Inf, -0.0, Inf, NaN]), [-1, -0.0, 1, NaN])
    @test all(name -> all(isnan, through_evaluator(name, [Inf, -Inf, NaN])), ("sin", "exp", "log"))
    @test isequal(through_evaluator("log", [-1.0, -0.0, 0.0, 1.0]), [NaN, NaN, NaN, 0.0])
    @test isequal(through_evaluator("exp", [-800.0, 0.0, 710.0]), [0.0, 1.0, NaN])
end

end
