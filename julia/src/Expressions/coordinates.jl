"The real numbers in a tree's constants, as one point."
struct Coordinates
    language::Language
    tree::Tree
    origin::Vector{Float64}
    "For each node, its part of the point."
    ranges::Vector{UnitRange{Int}}
end

function Coordinates(language::Language, tree::Tree)
    origin, ranges = Float64[], UnitRange{Int}[]
    for (i, node) in enumerate(tree)
        start, first = length(origin) + 1, first_place(tree, i)
        if has_value(node) && first == i
            scalars = is_by_level(node) ? [real_value(node)] : language.domain.scalars(node.value)
            append!(origin, scalars::Vector{Float64})
        end
        push!(ranges, first == i ? (start:length(origin)) : ranges[first])
    end
    return Coordinates(language, tree, origin, ranges)
end

"The tree at another point, or `nothing` if no valid constants lie there. No constant may vary by level."
function tree_at(coordinates::Coordinates, point::Vector{Float64})
    (; language, origin, ranges), tree = coordinates, copy(coordinates.tree)
    (; with_scalars, is_valid) = language.domain
    all(isfinite, point) || return nothing
    for (i, range) in enumerate(ranges)
        view(point, range) == view(origin, range) && continue
        value = guarded(() -> with_scalars(coordinates.tree[i].value, point[range]), language, "with_scalar_constants")
        value !== nothing && (is_valid === nothing || is_valid(value)::Bool) || return nothing
        tree[i] = with_value(tree[i], value)
    end
    return tree
end

"The tree with `f` applied to each scalar, or as it was if that makes a constant invalid."
function map_scalars(f::F, language::Language, tree::Tree) where {F}
    coordinates = Coordinates(language, tree)
    return something(tree_at(coordinates, map(f, coordinates.origin)), tree)
end

"Append every floating-point number in a value."
append_floats!(floats::Vector{Float64}, x::AbstractFloat) = push!(floats, x)
function append_floats!(floats::Vector{Float64}, items::Array)
    for item in items
        append_floats!(floats, item)
    end
    return floats
end
function append_floats!(floats::Vector{Float64}, value)
    ismutable(value) || ntuple(i -> append_floats!(floats, getfield(value, i)), Val(nfields(value)))
    return floats
end
