X = uniform(64, (0.5, 2), (0.5, 2), (-1, 1))

"Whether two results agree wherever the first is valid and tame."
agree(a, b) = all(@. !(abs(a) < 1e6) | isapprox(a, b; rtol=1e-5, atol=1e-7))

@testset "formulas keep their values with $binary $unary" for (binary, unary) in (
    "+ - * /" => "square sqrt exp log sin cos", "+ * ^" => "exp", "- * max" => "neg cube inv", "+ *" => "",
)
    language, rng, compared = language_of(binary, unary), Xoshiro(8), 0
    L.with_workshop(Problem(language, Dataset(X, X[:, 1])), rng, 1, false) do shop
        rows = reduce(hcat, L.sample_of(shop).data.columns)
        for _ in 1:300
            original = random_tree(rng, language, 3, 4)
            expected, valid = evaluate(language, original, rows)
            formula = L.formula_of(shop.words, original)
            valid && !isempty(formula) || continue
            written = L.tree_of(shop.words, formula)
            written === nothing && continue
            @test agree(expected, first(evaluate(language, written, rows)))
            @test agree(expected, L.values_of(shop, formula))
            @test L.sum_key(L.sum_from_plain(L.to_plain(formula)), true) == L.sum_key(formula, true)
            for rewrite! in (L.expand!, L.divide_through!)
                changed = L.clone(formula)
                rewrite!(shop, changed) || continue
                values = L.values_of(shop, L.normalize!(shop.words, changed))
                @test values === nothing || agree(expected, values)
            end
            compared += 1
        end
    end
    @test compared > 100
end

@testset "formulas are written short" begin
    language = language_of()
    words = L.OperatorSet(language, [true, true, false])
    for (long, short) in (
        :(x1 * x1 * x2 * x2 / (x3 * x3)) => :(square(x1 * x2 / x3)),
        :(x1 + x2 - x1 + 0.0 * x3) => :x2,
        :(exp(x1) * exp(x2)) => :(exp(x1 + x2)),
        :(sqrt(x1) / sqrt(x2)) => :(sqrt(x1 / x2)),
        :(-1.0 * x1 * (x2 - x3)) => :(x1 * (x3 - x2)),
        :(sqrt(square(x3))) => :(sqrt(square(x3))),
    )
        @test L.tree_of(words, L.formula_of(words, tree(language, long))) == tree(language, short)
    end
end
