# Each file holds one module of tests, and can also be run alone.
using Test

const SUITES = (
    "structure", "expressions", "evaluation", "losses", "problems", "jobs", "optimize", "inference", "evidence",
    "noise", "spelling", "variation", "search", "formulas", "enumeration", "genetic_programming", "sparse_search",
    "backfitting", "levels", "stepwise", "given_formulas", "shapes", "dynamics", "laws", "declared_types",
    "odd_tables",
)

@testset verbose = true "LawSearch" begin
    @testset "$name" for name in SUITES
        include("$name.jl")
    end
end
