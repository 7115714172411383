"""
Symbolic regression over numbers or any declared type.

Describe a `Problem`, make a `Search`, call `step!` until `is_settled` or out of budget, and read
the `front`. Each folder below uses only those above it.
"""
module LawSearch

using LinearAlgebra: BLAS, dot, mul!
using Random: Xoshiro, randperm, shuffle, shuffle!

export Node, Tree, variable, constant, parameter, call
export Operator, builtin, Domain, numbers, Language, evaluate
export Rules, Units, SquaredError, Elementwise, Objective, Dataset, Problem, InputError
export Search, Deadline, step!, front, is_settled, is_satisfied!
export snapshot, restore, rescore!, take_guesses!, to_plain, from_plain

include("expressions/expressions.jl")
include("evaluation/evaluation.jl")
include("problem/problem.jl")
include("fitting/fitting.jl")
include("search/search.jl")
include("values/values.jl")
include("reals/reals.jl")
include("surrogates/surrogates.jl")
include("team.jl")
include("workload.jl")

end
