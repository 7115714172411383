language = language_of()

@testset "Newton's method inverts each row, through a domain that ends at zero" begin
    roots = [0.01, 0.5, 3.0, 400.0]
    errors_at(values) = all(>(0), values) ? log.(values) - log.(roots) : nothing
    values, slopes = L.solve_rows(errors_at, ones(4), errors_at(ones(4)))
    @test values ≈ roots
    @test slopes ≈ 1 ./ roots rtol = 1e-4
end

X = uniform(200, (1, 3), (0.5, 2), (1, 4))
law(a, b, c) = 0.8a * exp(-1.3b / c) + sin(2.2c)

"The mean absolute error, of which the search is told nothing."
function absolute_error(tree, data)
    return sum(abs, first(evaluate(language, tree, reduce(hcat, data.columns))) - data.y) / length(data.y)
end

@testset "an objective finds a law with inner constants, and knows that it is exact" begin
    search = searched(Problem(language, Dataset(X, targets(law, X)); loss=Objective(absolute_error)); steps=500)
    fresh = uniform(50, (0, 5), (0, 5), (1, 5); seed=1)
    @test is_settled(search)
    @test first(evaluate(language, front(search)[end].tree, fresh)) ≈ targets(law, fresh)
    @test count(member -> member.loss < 1e-12, front(search)) == 1
end

@testset "an objective that is never zero has no floor" begin
    penalised = Objective((tree, data) -> absolute_error(tree, data) + length(tree) / 100)
    @test Problem(language, Dataset(X, targets(law, X)); loss=penalised).rounding_loss == 0
end
