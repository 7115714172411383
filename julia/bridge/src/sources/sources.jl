# From a description, which holds the user's Julia source, to a problem for the core.

using Random: Random, Xoshiro

include("pysr/SymbolicRegression.jl")
using .SymbolicRegression: Options, Parameters, Template, Traced, ValidVector, trace, traced_call, traced_variables
import .SymbolicRegression: Setting

include("scopes.jl")
include("probes.jl")
include("plain_values.jl")
include("value_type.jl")
include("dialect.jl")
include("bodies.jl")
include("tables.jl")
include("templates.jl")
include("rules.jl")
include("row_losses.jl")
include("criteria.jl")
include("python_losses.jl")
include("problem.jl")
include("dynamics.jl")
include("requests.jl")
