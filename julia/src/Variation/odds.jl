"The numbers that tune random trees and their mutations. Each is a probability unless it is among odds."
Base.@kwdef mutable struct VariationOdds
    constant_leaf::Float64 = 0.35
    "That a changed constant stays a constant."
    keep_constant::Float64 = 0.7
    """
    That a template's parameters are passed over: they may far outnumber the other nodes, and are mostly
    fitted anyway.
    """
    spare_parameters::Float64 = 0.8
    borrow_hole::Float64 = 0.15
    "Change a node, insert a call, replace a subtree, hoist, rotate, duplicate, join a donor's subtree, take it."
    mutation_odds::NTuple{8,Float64} = (0.22, 0.2, 0.12, 0.12, 0.08, 0.06, 0.07, 0.13)
    "The most nodes of a new subtree."
    subtree_size::Int = 5
end
