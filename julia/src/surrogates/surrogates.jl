# The search for real laws, put to work on templates and objectives.
include("surrogate.jl")
include("scout.jl")
