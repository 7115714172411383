@isdefined(Support) || include("support/Support.jl")

module VariationTests

using Random, Test, ..Support
using LawSearch.Expressions: CALL, PARAMETER, VARIABLE, builtin, tree_spans
using LawSearch.Variation: change_node, combined, constant_candidate, duplicate_and_mutate, hoist, insert_call
using LawSearch.Variation: random_candidate, replace_subtree, rotate, varied

const language = language_of("+ - *", "sin cos"; more=[builtin("fma", 3)])
const X = uniform(20, (1, 2), (1, 2), (1, 2))
const job = job_of(regression(X, X[:, 1]; language))

"Whether the nodes are whole trees, each in no more variables than it has, and then the parameters."
function is_candidate(candidate, inputs, parameters=0)
    depths = cumsum([1 - Int(node.arity) for node in candidate])
    all(>(0), depths) && depths[end] == length(inputs) + parameters || return false
    findall(node -> node.kind == PARAMETER, candidate) == length(candidate) .+ ((1 - parameters):0) || return false
    all(node -> node.kind != CALL || node.arity == language.operators[node.index].arity, candidate) || return false
    return all(zip(tree_spans(candidate), inputs)) do (range, count)
        all(node -> node.kind != VARIABLE || 1 <= node.index <= count, candidate[range])
    end
end

"All that a mutation makes of the subtree `x1 * sin(x2)` in `cos(x1 * sin(x2)) - x3`."
function outcomes(@nospecialize mutation)
    parent = tree(language, :(cos(x1 * sin(x2)) - x3))
    children = [mutation(job, parent, 4, 3) for _ in 1:2000]
    @test parent == tree(language, :(cos(x1 * sin(x2)) - x3))
    @test all(child -> is_candidate(child, [3]) && child[(end - 2):end] == parent[5:7], children)
    return Set(child[1:(end - 3)] for child in children)
end

trees(expressions...) = Set(tree(language, expression) for expression in expressions)
holds(whole, part) = any(i -> whole[i:(i + length(part) - 1)] == part, 1:(length(whole) - length(part) + 1))

@testset "each mutation" begin
    part = tree(language, :(x1 * sin(x2)))
    @test outcomes(hoist) == trees(:x1, :(sin(x2)))
    @test outcomes(rotate) == trees(:(x1 * sin(x2)), :(sin(x1 * x2)))
    @test outcomes(change_node) == trees(:(x1 * sin(x2)), :(x1 + sin(x2)), :(x1 - sin(x2)))
    inserted = outcomes(insert_call)
    @test all(child -> length(child) > 4 && holds(child, part), inserted)
    @test trees(:(sin(x1 * sin(x2))), :(x1 * sin(x2) - x3), :(x3 - x1 * sin(x2))) ⊆ inserted
    @test all(child -> length(child) >= 9 && holds(child, part), outcomes(duplicate_and_mutate))
    replaced = outcomes(replace_subtree)
    @test length(replaced) > 50 && count(child -> holds(child, part), replaced) <= 1
    other = tree(language, :(cos(cos(x3))))
    joined = outcomes((job, parent, root, inputs) -> combined(job, parent, root, inputs, other))
    @test all(child -> holds(child, part) && holds(child, other), joined)
    @test trees(:(x1 * sin(x2) - cos(cos(x3))), :(cos(cos(x3)) - x1 * sin(x2))) ⊆ joined
end

@testset "a donor's subtrees come over" begin
    parent, donor = tree(language, :(x1 + x2)), tree(language, :(sin(123.0)))
    @test tree(language, :(x1 + sin(123.0))) in [varied(job, parent, donor) for _ in 1:1000]
end

@testset "a template's candidates keep their holes and parameters" begin
    inputs = [1, 3, 0]
    holed = job_of(regression(X, X[:, 1]; language, inputs, parameters=2))
    candidates = [random_candidate(holed, 7) for _ in 1:20]
    for _ in 1:2000
        child = varied(holed, rand(holed.rng, candidates), rand(holed.rng, candidates))
        length(child) < 40 && push!(candidates, child)
    end
    @test all(candidate -> is_candidate(candidate, inputs, 2), [candidates; [constant_candidate(holed)]])
    @test length(unique(candidates)) > 1000
    @test length(unique(candidate[end] for candidate in candidates)) > 20
end

@testset "the first constant is the mean" begin
    weighted = job_of(regression(X[1:2, :], [1.0, 5.0]; weights=[3.0, 1.0]))
    @test constants_of(constant_candidate(weighted)) == [2.0]
end

end
