# What the user knows of an answer's values and slopes. `Shapes` has the kind that asks something.

"""
A subtype provides a method of each function in this file, and of `within_shape` and `with_anchors` in `Optimize`
and `objections` in `Search`.
"""
abstract type Shape end

struct AnyShape <: Shape end

"Whether a tree is proved to keep the shape. It may be slow, so it is asked last."
keeps_shape(::AnyShape, _problem, ::Tree) = true

"The rows of a small sample, and some heavy ones for the points that an answer must pass through."
with_anchor_rows(::AnyShape, _problem, @nospecialize(data::Dataset)) = data

"The `loss` of a tree of the fitting language at its free constants, made worse as far as it seems to break the shape."
shaped_loss(::AnyShape, _problem, ::Tree, _constants::Vector{Float64}, loss::Float64) = loss
