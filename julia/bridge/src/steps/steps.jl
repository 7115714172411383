include("figures.jl")
include("start.jl")
include("advance.jl")
include("shares.jl")
