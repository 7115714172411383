using LawSearch, Random, Test
const L = LawSearch

include("helpers.jl")

@testset "LawSearch" begin
    @testset "$name" for name in ("elementary", "trees", "evaluation", "rules", "fitting", "formulas", "laws", "steps", "odd_tables", "values/values")
        include("$name.jl")
    end
end
