"Random trees, and random changes to them."
module Variation

using Random: shuffle!
using ..Expressions: CALL, CONSTANT, Node, PARAMETER, Tree, argument_spans, call, constant, parameter, span, spliced
using ..Expressions: tree_spans, variable
using ..Problems: is_template, mean_target
using ..Jobs: Job, settings, weighted_choice
using ..Optimize: changed_value, rescaled_at_times

export VariationOdds, combined, constant_candidate, hoist, random_candidate, varied

include("odds.jl")
include("variation.jl")

end
