# Proposers that work for any value type and any loss.
include("variation.jl")
include("polish.jl")
include("evolution.jl")

"The islands for a problem that least squares cannot guide."
value_team(::Problem, count::Int) = Island[Evolution() for _ in 1:count]
