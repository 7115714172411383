"x"
module Variation

using Random: shuffle!
using ..Expressions: CALL, CONSTANT, Node, PARAMETER, Tree, argument_spans, call, constant, parameter, span, spliced
using ..Expressions: tree_spans, variable
using ..Jobs: Job
using ..Optimize: changed_value, optimize_constants, rescaled_at_times

export combined, hoist, random_candidate, simplest_trees, varied

include("variation.jl")

end
