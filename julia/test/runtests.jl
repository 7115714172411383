using LawSearch, Random, Test
const L = LawSearch

include("helpers.jl")

const SUITES = (
    "elementary", "trees", "evaluation", "rules", "fitting", "formulas", "laws", "steps", "odd_tables",
    "surrogates", "values/values",
)

@testset "LawSearch" begin
    @testset "$name" for name in SUITES
        include("$name.jl")
    end
end
