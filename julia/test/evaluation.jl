@isdefined(Support) || include("support/Support.jl")

module EvaluationTests

using Random, Test, ..Support
using LawSearch.Expressions: Domain, Language, Operator, builtin, constant
using LawSearch.Evaluation: LINEAR, Tape, backward!, columns_of, evaluate, forward!, jacobian_column, load!
using LawSearch.Evaluation: root_adjoints, seek!

@testset "random trees agree with a recursive evaluator" begin
    rng = Xoshiro(3)
    language = language_of("+ - * / max", "neg square cube sqrt inv exp log tanh asin"; more=[builtin("fma", 3)])
    for rows in (1, 37, 1100), _ in 1:40
        X, candidate = randn(rng, rows, 3), random_tree(rng, language, 3, 4)
        expected = [reference(language, candidate, row) for row in Vector.(eachrow(X))]
        values, valid = evaluate(language, candidate, X)
        @test all(isapprox.(values, expected; rtol=1e-8, atol=1e-10, nans=true))
        @test valid == all(isfinite, expected)
    end
end

@testset "an invalid node spoils its row" begin
    language = language_of("/ greater", "exp tanh")
    for expression in (:(1.0 / (1.0 / x1)), :(tanh(1.0 / x1)), :(greater(x1 / x1, 0.0)), :(exp(-1.0 / x1)))
        @test isnan.(first(evaluate(language, tree(language, expression), [0.0; 1.0;;]))) == [true, false]
    end
end

@testset "any type, and operators that throw" begin
    language = Language(Domain(; type=String), [Operator("join", 2, *), Operator("head", 1, s -> s[1:1])])
    candidate = tree(language, :(join(head(x1), x2)))
    @test evaluate(language, candidate, ["ab" "c"; "de" "f"]) == (["ac", "df"], true)
    @test !last(evaluate(language, candidate, ["" "c"]))
    @test language.failures["head"] isa BoundsError
end

"The values and the Jacobian with each row times its `scales`, from a tape that holds `capacity` rows at a time."
function taped(language, candidate, X, capacity, scales=ones(size(X, 1)))
    tape = Tape(language, columns_of(X), capacity)
    point = load!(tape, freed(candidate))
    values, jacobian = zeros(size(X, 1)), zeros(size(X, 1), length(point))
    for offset in 0:capacity:(size(X, 1) - 1)
        seek!(tape, offset)
        block = forward!(tape, point)
        for i in 1:(tape.rows)
            values[offset + i], root_adjoints(tape)[i] = block[i], scales[offset + i]
        end
        backward!(tape)
        for i in 1:(tape.rows), k in eachindex(point)
            jacobian[offset + i, k] = jacobian_column(tape, k)[i]
        end
    end
    return values, jacobian
end

function exact_slope(language, candidate, position, row)
    moved(step) = setindex!(copy(candidate), constant(candidate[position].value + step), position)
    at(step) = reference(language, moved(step), row)
    return Float64((at(big(1e-30)) - at(big(0.0))) / 1e-30)
end

@testset "the Jacobian agrees with BigFloat differences, in one block and in many" begin
    language = language_of("+ - * / ^", "neg square cube sqrt inv exp log sin cos tanh asin"; more=[builtin("fma", 3)])
    rng, X, compared = Xoshiro(5), uniform(11, (0.2, 0.9), (0.2, 0.9)), 0
    scales = rand(rng, 11)
    for _ in 1:400
        candidate = random_tree(rng, language, 2, 3)
        values, jacobian = taped(language, candidate, X, 11, scales)
        all(value -> abs(value) < 100, values) || continue
        @test values ≈ values_on(language, candidate, X)
        @test all(taped(language, candidate, X, 4, scales) .≈ (values, jacobian))
        for (k, position) in enumerate(findall(node -> node.value !== nothing, candidate))
            slope = exact_slope(language, candidate, position, big.(X[11, :]))
            @test jacobian[11, k] ≈ scales[11] * slope rtol = 1e-4 atol = 1e-6
            compared += 1
        end
    end
    @test compared > 100
end

@testset "a user's operator is differentiated by differences, in $type" for type in (Float64, Float32)
    language, X = language_of("*", ""; type, more=[Operator("own", 1, sinh)]), uniform(9, (0.5, 1.5))
    jacobian = taped(language, tree(language, :(own(0.75 * x1))), X, 9)[2]
    @test jacobian ≈ X .* cosh.(0.75 .* X) rtol = type == Float64 ? 1e-6 : 2e-3
end

@testset "a root at zero leaves the other rows their slopes" begin
    language = language_of()
    @test taped(language, tree(language, :(sqrt(4.0 * x1))), [0.0; 1.0;;], 2)[2] == [0.0; 0.25;;]
end

@testset "the constants that a tree is linear in" begin
    language, X = language_of(), uniform(5, (1, 2))
    tape = Tape(language, columns_of(X), 5)
    for (expression, linear) in Any[
        :(1.5 * exp(0.3 * x1) - 2.5) => [1, 3], :((1.5 * x1 + 2.5) / (x1 + 0.3)) => [1, 2],
        :(0.3 * (1.5 * x1 + 2.5)) => [2, 3], :(1.5 / (0.3 * x1 + 2.5)) => [1], :(sin(0.3 * x1)) => [],
    ]
        point = load!(tape, freed(tree(language, expression)))
        @test tape.linear == linear
        forward!(tape, point)
        point[linear] .+= 1
        partly = forward!(tape, point, LINEAR)[3]
        @test partly == forward!(tape, point)[3]
    end
end

end
