# Dimensional analysis, for drawing parts that have a chance and for writing formulas that lack only a unit.

"Powers of columns whose product has this dimension, from pivots in random order; or `nothing`."
function powers_with_dimension(shop::Workshop, units::Units, dimension::Dimension)
    # Each basis vector is a dimension, beside the powers of the columns that give it.
    basis = Tuple{Int,Dimension,Vector{Float64}}[]
    function reduced(rest::Dimension, powers::Vector{Float64})
        for (pivot, direction, recipe) in basis
            amount = rest[pivot] / direction[pivot]
            rest = rest .- amount .* direction
            powers .-= amount .* recipe
        end
        return findfirst(x -> abs(x) > 1e-6, rest), rest, powers
    end
    for j in first(randperm(shop.rng, length(units.columns)), 16)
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
function balance!(shop::Workshop, sum::Sum, wanted::Union{Nothing,Dimension})
    units = shop.problem.rules.units
    tree = units === nothing || wanted === nothing ? nothing : tree_of(shop.words, sum)
    tree === nothing && return sum
    spend!(shop, 3000)
    dimension = dimension_of(units, shop.words.language.operators, tree)
    (dimension === nothing || is_open(dimension)) && return sum
    powers = powers_with_dimension(shop, units, wanted .- dimension)
    (powers === nothing || !all(power -> isinteger(2power), powers)) && return sum
    balanced = [monomial(eachindex(powers), powers)]
    push!(balanced[1].factors, group(clone(sum)))
    normalise!(shop.words, balanced)
    return all(is_constant, balanced) ? sum : append!(empty!(sum), balanced)
end

target_dimension(shop::Workshop) = shop.problem.rules.units === nothing ? nothing : shop.problem.rules.units.target

"""
The formula as a tree, or `nothing`. Where constants may have units, a factor of 1 is put in to
carry one wherever the tree would be inconsistent without.
"""
function answer_tree(shop::Workshop, formula::Sum)
    (; words), units = shop, shop.problem.rules.units
    tree = isempty(formula) ? nothing : tree_of(words, formula)
    (tree === nothing || units === nothing || units.dimensionless_constants) && return tree
    is_consistent(units, words.language, tree) && return tree
    dimension(part::Tree) = dimension_of(units, words.language.operators, part)
    with_unit(part::Tree) = called!(words, code"*", number(words, 1.0), part)
    joined(node, arguments) = push!(foldl(append!, arguments; init=Node[]), node)
    repaired = fold(Tree, tree) do node, arguments
        for i in reverse(eachindex(arguments))
            dimension(joined(node, arguments)) === nothing || break
            unified(dimension(arguments[i]), DIMENSIONLESS) === nothing && (arguments[i] = with_unit(arguments[i]))
        end
        return joined(node, arguments)
    end[1]
    return is_consistent(units, words.language, repaired) ? repaired : with_unit(repaired)
end
