@isdefined(Support) || include("support/Support.jl")

module SpellingTests

using Random, Test, ..Support
using LawSearch.Expressions: Node, call, constant, position_of, variable
using LawSearch.Problems: Rules, obeys_rules
using LawSearch.Spelling: CONSTANT_SLOT, IDENTITIES, REWRITES_BY_CODE, each_respelling, shortest_spelling
using LawSearch.Spelling: MIDPOINTS_BY_CODE, REPARAMETRIZATIONS_BY_CODE

const language = language_of("+ - * / ^", "neg square cube sqrt cbrt inv exp log abs sin cos tan")
const X = uniform(30, (1.1, 2), (2.1, 3), (0.3, 0.9), (0.5, 1.5))

"A pattern as a tree, with a column of its own for each slot."
function instance(pattern)::Vector{Node}
    pattern.slot == CONSTANT_SLOT && return [constant(1.3)]
    pattern.code == 0 && return [pattern.slot == 0 ? constant(pattern.number) : variable(pattern.slot)]
    return [reduce(vcat, instance.(pattern.arguments)); call(language, position_of(language, pattern.code))]
end

function respellings(candidate)
    found = Vector{Node}[]
    each_respelling(spelling -> push!(found, spelling), language, candidate)
    return found
end

@testset "other constants give the same function" begin
    for (from, to) in reduce(vcat, [REPARAMETRIZATIONS_BY_CODE; MIDPOINTS_BY_CODE])
        @test values_on(language, instance(to), X) ≈ values_on(language, instance(from), X)
    end
end

@testset "each identity is true, and is applied" begin
    rewrites = reduce(vcat, REWRITES_BY_CODE)
    @test length(rewrites) == sum(line -> line isa Expr ? 1 + (line.args[1] == :(==)) : 0, IDENTITIES.args)
    for (from, to) in rewrites
        expected, found = values_on(language, instance(from), X), respellings(instance(from))
        @test values_on(language, instance(to), X) ≈ expected
        @test all(spelling -> values_on(language, spelling, X) ≈ expected, found)
        # Constants are folded, so it is the variables and the calls above them that must match.
        leaves(candidate) = [node.index for node in candidate if node.arity == 0 && node.value === nothing]
        wanted = instance(to)
        @test any(spelling -> leaves(spelling) == leaves(wanted) && length(spelling) <= length(wanted), found)
    end
end

@testset "a repeated slot matches only the same subtree" begin
    @test tree(language, :(square(x1 + 2.0))) in respellings(tree(language, :((x1 + 2.0) * (x1 + 2.0))))
    @test !(tree(language, :(square(x1 + 2.0))) in respellings(tree(language, :((x1 + 2.0) * (x1 + 3.0)))))
end

function shortest(expression, X=X; language=language, rules=Rules())
    problem = regression(X, values_on(language, expression, X); language, rules)
    found = shortest_spelling(job_of(problem), tree(language, expression), 0.0; patience=100)
    found === nothing || @test values_on(language, found, X) ≈ problem.data.y && obeys_rules(problem, found)
    return found
end

@testset "short spellings" begin
    @test length(shortest(:(x1 * x2 + x1 * x3))) == 5
    @test length(shortest(:(exp(1.7 * log(x1)) * x1))) == 3
    @test length(shortest(:(2.0 * (x1 * 3.0) / 1.5))) == 3
    @test length(shortest(:(sqrt(square(x1))))) == 1
    @test shortest(:(sqrt(square(x1))), X .- 1.5) == tree(language, :(abs(x1)))
    @test length(shortest(:(x1 * x1); language=language_of("+ *", ""))) == 3
end

@testset "legal spellings" begin
    times, power, exponential = 3, 5, 12
    for (expression, rules) in Any[
        :(exp(x1 + x2)) => Rules(; argument_caps=Dict(exponential => [1])),
        :((x1 * x2)^1.7) => Rules(; argument_caps=Dict(power => [1, 1])),
        :(x1 * (x2 + x3)) => Rules(; nesting_caps=[(times, 1, 0)]),
        :(((x1 + x2) + x3) + x4) => Rules(; maxdepth=3),
    ]
        @test !obeys_rules(regression(X, X[:, 1]; language, rules), tree(language, expression))
        @test shortest(expression; rules) !== nothing
    end
    @test shortest(:(log(x1 + x2)); rules=Rules(; maxdepth=2)) === nothing
end

end
