@isdefined(Support) || include("support/Support.jl")

module FormulasTests

using Random, Test, ..Support
using LawSearch.Expressions: BUILTIN_OPERATORS, Language, numbers, to_plain
using LawSearch.Formulas: GROUP, OperatorSet, Program, clone, column, compile!, divide_through!, expand!, factor_out!
using LawSearch.Formulas: factor_out_number!, formula_of, lowest_powers, merge_logarithms!, normalize!, push_inside!
using LawSearch.Formulas: release!, shift_phase!, split_logarithm!, sum_from_plain, sum_key, term, tree_of, write_back!

const X = uniform(32, (0.5, 2), (0.5, 2), (-1, 1))
operators_of(language) = OperatorSet(language, [true, true, false])

"Whether two results agree wherever the first is tame."
agree(a, b) = all(@. !(abs(a) < 1e6) | isapprox(a, b; rtol=1e-5, atol=1e-7))

function compiled_values(ops, formula)
    extended = Language(numbers(Float64), [ops.language.operators; BUILTIN_OPERATORS])
    return values_on(extended, compile!(Program(ops), formula), X)
end

@testset "formulas keep their values with $binary $unary" for (binary, unary) in (
    "+ - * /" => "square sqrt exp log sin cos", "+ * ^" => "exp", "- * max" => "neg cube inv", "+ *" => "",
)
    language, rng, valid, written = language_of(binary, unary), Xoshiro(8), 0, 0
    ops = operators_of(language)
    for _ in 1:400
        original = random_tree(rng, language, 3, 4)
        expected = values_on(language, original, X)
        all(value -> abs(value) < 1e6, expected) || continue
        formula, valid = formula_of(ops, original), valid + 1
        @test agree(expected, compiled_values(ops, formula))
        @test agree(expected, compiled_values(ops, release!(clone(formula))))
        @test sum_key(sum_from_plain(to_plain(formula)), true) == sum_key(formula, true)
        spelling = tree_of(ops, formula)
        spelling === nothing && continue
        @test agree(expected, values_on(language, spelling, X))
        written += 1
    end
    @test valid > 100 && written > 0.95valid
end

const language = language_of()
const ops = operators_of(language)
formula(expression) = formula_of(ops, tree(language, expression))

@testset "the rules that random trees seldom meet keep the values" begin
    for expression in (
        :(3.0 * log(2.0 * square(x1))), :(3.0 * square(log(2.0 / (x1 * square(x2))))), :(1.0 / log(9.0 * exp(x3))),
        :(square(exp(x3 + 2.0)) / exp(x1)), :(exp(1.7 * log(x1 + x2) - x3)), :(sqrt(4.0 - 2.0 * x3) / (-3.0 - x1)),
        :(exp(x3 + 300.0) * exp(x1 - 299.0)), :(square(sin(-2.0 - x1)) * tanh(-1.0 * x3)),
    )
        @test values_on(language, tree_of(ops, formula(expression)), X) ≈ values_on(language, expression, X)
    end
end

@testset "formulas are written short" begin
    for (long, short) in Any[
        :(x1 * x1 * x2 * x2 / (x3 * x3)) => :(square(x1 * x2 / x3)),
        :(x1 + x2 - x1 + 0.0 * x3) => :x2,
        :(exp(x1) * exp(x2)) => :(exp(x1 + x2)),
        :(sqrt(x1) / sqrt(x2)) => :(sqrt(x1 / x2)),
        :(-1.0 * x1 * (x2 - x3)) => :(x1 * (x3 - x2)),
        :(sqrt(square(x3))) => :(sqrt(square(x3))),
        :(cos(-1.0 * x1) - sin(-1.0 * x2)) => :(sin(x2) + cos(x1)),
        :(log(exp(x3))) => :x3,
        :(3.0 * log(square(x1))) => :(6.0 * log(x1)),
    ]
        @test tree_of(ops, formula(long)) == tree(language, short)
    end
    @test tree_of(operators_of(language_of("+ *", "")), [term(1, column(1, -1))]) === nothing
end

@testset "hashes tell structures apart, and numbers only if asked" begin
    key(expression, exact) = sum_key(formula(expression), exact)
    @test key(:(x1 * x2 + 2.5), true) == key(:(2.5 + x2 * x1), true) != key(:(x1 * x2 + 2.6), true)
    @test key(:(x1 * x2 + 2.5), false) == key(:(x1 * x2 + 2.6), false)
    @test key(:(square(x1) * x2), false) != key(:(x1 * square(x2)), false)
end

@testset "fitted values go back to where they came from" begin
    original, program = formula(:(2.5 * sin(x3 - 0.7 * exp(1.3 * log(x1))) + 0.2)), Program(ops)
    values = Float64.(constants_of(compile!(program, original))) .+ 0.1
    write_back!(program, values)
    @test length(values) == 4 && constants_of(compile!(program, original)) ≈ values
    @test compiled_values(ops, original) ≈ @. 2.6sin(X[:, 3] - 0.7exp(0.1) * X[:, 1]^1.4) + 0.3
end

"Test that a rewrite keeps the values of one expression, and gives it the form of another."
function test_rewrite(@nospecialize(rewrite!), before, after)
    changed = formula(before)
    @test rewrite!(changed)
    @test compiled_values(ops, normalize!(ops, changed)) ≈ values_on(language, before, X)
    @test sum_key(changed, false) == sum_key(formula(after), false) != sum_key(formula(before), false)
end

bracket(t) = first(f for f in t.factors if f.origin == GROUP)

@testset "each rewrite keeps the values" begin
    test_rewrite(:(square(x1) * x2 + x1 * x3 + 2.0), :(x1 * (x1 * x2 + x3) + 2.0)) do sum
        factor_out!(sum, sum[1], column(1))
    end
    test_rewrite(sum -> factor_out_number!(sum, 2.5, 0.01), :(2.5 * x1 - 2.5 * x2 + x3), :(2.5 * (x1 - x2) + x3))
    test_rewrite(sum -> divide_through!(sum, term(1, column(1))), :(x1 + 3.0 * x2), :(x1 * (1.0 + 3.0 * x2 / x1)))
    test_rewrite(sum -> divide_through!(sum, lowest_powers(sum)), :(x3 / x1 + x2), :((x3 + x1 * x2) / x1))
    test_rewrite(:(2.0 * x1 * square(x2 - 3.0)), :(2.0 * x1 * x2 * (x2 - 3.0) - 6.0 * x1 * (x2 - 3.0))) do sum
        expand!(sum, 1, bracket(sum[1]))
    end
    test_rewrite(:(x1 / square(x1 + x2)), :(1.0 / x1 / square(1.0 + x2 / x1))) do sum
        push_inside!(bracket(sum[1]), sum[1].factors[1], -1.0)
    end
    test_rewrite(:(1.5 * log(x1) - 3.0 * log(x2)), :(1.5 * log(x1 / square(x2)))) do sum
        merge_logarithms!(ops, sum, sort(sum; by=t -> -t.coefficient)...)
    end
    test_rewrite(:(1.5 * log(3.0 * x1 / square(x2))), :(1.5 * log(x1) - 3.0 * log(x2) + 1.6)) do sum
        split_logarithm!(sum, sum[1])
    end
    @test !factor_out!(formula(:(x1 + x2)), term(1, column(1)), column(1))
    @test !factor_out_number!(formula(:(2.5 * x1 + 2.6 * x2)), 2.5, 0.01)
end

@testset "a phase loses its whole turns with $waves" for waves in ("sin cos", "sin", "cos")
    own = language_of("+ - *", waves)
    for wave in Symbol.(split(waves)), phase in -7.1:1.3:7.1
        expression = :(2.0 * $wave(x1 + $phase))
        changed = formula_of(operators_of(own), tree(own, expression))
        @test shift_phase!(operators_of(own), changed[1], changed[1].factors[1])
        @test compiled_values(operators_of(own), changed) ≈ values_on(own, expression, X)
        @test abs(changed[1].factors[1].arguments[1][end].coefficient) <= π / 2 / length(split(waves))
    end
end

end
