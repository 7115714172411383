@isdefined(Support) || include("support/Support.jl")

module BackfittingTests

using Random, Test, ..Support
using LawSearch.Search: front, is_settled
using LawSearch: BlackBox, argument_spans
using LawSearch.Backfitting: divides_root, open_holes, solve_rows, surrogate

const language = language_of()

@testset "Newton's method inverts each row, through a domain that ends at zero" begin
    roots = [0.01, 0.5, 3.0, 400.0]
    errors_at(values) = all(>(0), values) ? log.(values) - log.(roots) : nothing
    values, slopes = solve_rows(errors_at, ones(4), errors_at(ones(4)))
    @test values ≈ roots
    @test slopes ≈ 1 ./ roots rtol = 1e-4
end

const X = uniform(200, (1, 3), (0.5, 2), (1, 4))
law(a, b, c) = 0.8a * exp(-1.3b / c) + sin(2.2c)

@testset "a surrogate's targets undo the template, and its weights are the squared slopes" begin
    problem = template(sinh, X, sinh.(X[:, 1] .- X[:, 2]); weights=X[:, 3])
    @test open_holes(problem) == [1]
    (; columns, y, weights) = surrogate(problem, tree(language, 1.0), 1).data
    expected = cosh.(y) .^ 2 .* columns[3]
    @test length(y) == 200 && y ≈ columns[1] - columns[2]
    @test weights ./ sum(weights) ≈ expected ./ sum(expected) rtol = 1e-5
    @test surrogate(template(_ -> 1.0, X, X[:, 1]), tree(language, 1.0), 1) === nothing
end

mean_size(errors) = sum(abs, errors) / length(errors)

@testset "a black box whose targets are placeholders has no surrogate" begin
    @test isempty(open_holes(regression(X, zeros(200); loss=black_box(mean_size, language, X[:, 1]))))
end

@testset "an objective that divides the root's sides gets a ratio, with no division among its operators" begin
    ring = language_of("+ - *", "")
    function of_ratio(candidate, data)
        candidate[end].arity == 2 || return Inf
        rows, sides = reduce(hcat, data.columns), argument_spans(candidate, length(candidate))
        above, below = (values_on(ring, candidate[side], rows) for side in sides)
        return sum(abs2, above ./ below - data.y) / length(data.y)
    end
    y = targets((a, b, c) -> a / (b + 1.3) + 2.2c, X)
    @test front(searched(regression(X, y; language=ring, loss=BlackBox(of_ratio)); steps=200))[end].loss < 1e-24
    @test !divides_root(regression(X, y; language=ring, loss=black_box(mean_size, ring)))
end

@testset "$kind finds a law with inner constants, and knows that it is exact" for (kind, problem) in Any[
    "a black box" => regression(X, targets(law, X); loss=black_box(mean_size, language)),
    "a template" => template(sinh, X, sinh.(targets(law, X))),
]
    search, fresh = searched(problem; steps=500), uniform(50, (0, 5), (0, 5), (1, 5); seed=1)
    @test is_settled(search)
    @test values_on(language, front(search)[end].tree, fresh) ≈ targets(law, fresh)
    @test count(member -> member.loss < 1e-22, front(search)) <= 1
end

end
