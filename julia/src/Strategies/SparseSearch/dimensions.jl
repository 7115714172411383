# Dimensional analysis, for drawing parts that have a chance and for writing formulas that lack only a unit.

"Powers of columns whose product has this dimension, from pivots in random order; or `nothing`."
function powers_with_dimension(space::Workspace, units::Units, dimension::Dimension)
    # Each basis vector is a dimension, beside the powers of the columns that give it.
    basis = Tuple{Int,Dimension,Vector{Float64}}[]
    function reduced(rest::Dimension, powers::Vector{Float64})
        for (pivot, direction, recipe) in basis
            amount = rest[pivot] / direction[pivot]
            rest = rest .- amount .* direction
            powers .-= amount .* recipe
        end
        return findfirst(x -> abs(x) > UNIT_TOLERANCE, rest), rest, powers
    end
    for j in first(randperm(space.rng, length(units.columns)), 16)
        pivot, direction, recipe = reduced(units.columns[j], setindex!(zeros(length(units.columns)), 1.0, j))
        pivot === nothing || push!(basis, (pivot, direction, recipe))
    end
    left_over, _, powers = reduced(dimension, zeros(length(units.columns)))
    return left_over === nothing ? -round.(powers; digits=6) : nothing
end

"""
Multiply a sum by columns that give it the dimension `wanted`, if there are units and such columns.
For a pure number, that makes it one of Buckingham's Π groups.
"""
function balance!(space::Workspace, sum::Sum, wanted::Union{Nothing,Dimension})
    units = space.problem.rules.units
    tree = units === nothing || wanted === nothing ? nothing : tree_of(space.ops, sum)
    tree === nothing && return sum
    spend!(space, BALANCING_WORK)
    dimension = dimension_of(units, space.ops.language, tree)
    dimension === nothing && return sum
    powers = powers_with_dimension(space, units, wanted .- dimension)
    (powers === nothing || !all(power -> isinteger(2power), powers)) && return sum
    balanced = [monomial(eachindex(powers), powers)]
    push!(balanced[1].factors, group(clone(sum)))
    normalize!(space.ops, balanced)
    return all(is_constant, balanced) ? sum : append!(empty!(sum), balanced)
end

target_dimension(space::Workspace) = space.problem.rules.units === nothing ? nothing : space.problem.rules.units.target

"""
The formula as a tree, or `nothing`. Where constants may have units, a factor of 1 is put in to
carry one wherever the tree would be inconsistent without.
"""
function answer_tree(space::Workspace, formula::Sum)
    (; ops), units = space, space.problem.rules.units
    tree = isempty(formula) ? nothing : tree_of(ops, formula)
    (tree === nothing || units === nothing || units.dimensionless_constants) && return tree
    is_consistent(units, ops.language, tree) && return tree
    with_unit(part::Tree) = called!(ops, code"*", number(ops, 1.0), part)
    joined(node, arguments) = push!(foldl(append!, arguments; init=Node[]), node)
    repaired = fold(Tree, tree) do node, arguments
        for i in reverse(eachindex(arguments))
            is_consistent(units, ops.language, joined(node, arguments), nothing) && break
            if !is_consistent(units, ops.language, arguments[i], DIMENSIONLESS)
                arguments[i] = with_unit(arguments[i])
            end
        end
        return joined(node, arguments)
    end[1]
    return is_consistent(units, ops.language, repaired) ? repaired : with_unit(repaired)
end
