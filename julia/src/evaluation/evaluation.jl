include("kernels.jl")
include("evaluator.jl")
