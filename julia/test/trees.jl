language = language_of(; more=[builtin("fma", 3)])

@testset "spans and splices" begin
    whole = tree(language, :(fma(x1 + x2, 2.0, sin(x1))))
    @test L.argument_spans(whole, length(whole)) == [1:3, 4:4, 5:6]
    @test L.spliced(whole, 1:3, tree(language, :x2)) == tree(language, :(fma(x2, 2.0, sin(x1))))
    @test L.tree_spans([whole; tree(language, :(cos(x1))); parameter(1.0)]) == [1:7, 8:9]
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
