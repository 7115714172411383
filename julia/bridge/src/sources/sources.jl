# From a description, which holds the user's Julia source, to a problem for the core.

using Random: Random, Xoshiro
using LawSearch: BUILTIN_OPERATORS, Dimension, RowLoss, Scorer, Slice
using LawSearch: block_loss, row_count, score, subset, total_weight, tree_spans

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
include("losses.jl")
include("python_losses.jl")
include("problem.jl")
include("requests.jl")
