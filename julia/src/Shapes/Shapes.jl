"Bounds, trends and known points that an answer must keep: proved by intervals, and felt by the fit."
module Shapes

using ..Expressions: Tree
using ..Problems: Shape

export KnownShape, Requirement

include("requirements.jl")

end
