# Constants of real-valued trees.
include("sample.jl")
include("tape.jl")
include("derivatives.jl")
include("normal_equations.jl")
include("levenberg_marquardt.jl")
include("snapping.jl")
include("poles.jl")
