"Exponents of the seven SI base dimensions."
const Dimension = NTuple{7,Float64}

const DIMENSIONLESS = ntuple(_ -> 0.0, 7)

"""
The dimension of each column and of the target (`nothing` allows any). With
`dimensionless_constants`, a constant cannot take the unit that would make a tree consistent.
"""
struct Units
    columns::Vector{Dimension}
    target::Union{Nothing,Dimension}
    dimensionless_constants::Bool
    "For a user's operator written as arithmetic: its position, and its body over `BUILTIN_OPERATORS`."
    bodies::Dict{Int,Tree}
end

Units(columns, target, dimensionless_constants) = Units(columns, target, dimensionless_constants, Dict())

const UNIT_TOLERANCE = 1e-6

"""
Units as vectors of exponents: first of some known base units, then of one unknown unit for each
constant. Each operator sets linear conditions on them, which are eliminated as they come, as in
Kennedy's inference of dimension types (1994). A unit is named by its column of `exponents`.
"""
mutable struct UnitEquations
    const known::Int
    exponents::Matrix{Float64}
    count::Int
    "The unit of each constant and literal."
    const constants::Vector{Int}
    "Products of the base units that must be 1, since no constant can make them so."
    const conditions::Vector{Vector{Float64}}
    "Bases of fractional powers, which had best be pure numbers: `c` in `(x / c)^1.37` is a scale for `x`."
    const radicands::Vector{Int}
end

const PURE_NUMBER = 1

function UnitEquations(known::Int, unknown::Int, room::Int)
    return UnitEquations(known, zeros(known + unknown, room + 4), PURE_NUMBER, [], [], [])
end

function new_unit!(equations::UnitEquations)
    if equations.count == size(equations.exponents, 2)
        equations.exponents = hcat(equations.exponents, zero(equations.exponents))
    end
    return equations.count += 1
end

function known_unit!(equations::UnitEquations, exponents)
    unit = new_unit!(equations)
    foreach(i -> equations.exponents[i, unit] = exponents[i], 1:(equations.known))
    return unit
end

function unknown_unit!(equations::UnitEquations)
    unit = last(push!(equations.constants, new_unit!(equations)))
    equations.exponents[equations.known + length(equations.constants), unit] = 1.0
    return unit
end

"`a * b^power`"
function product_unit!(equations::UnitEquations, a::Int, b::Int, power::Float64)
    unit = new_unit!(equations)
    (; exponents) = equations
    foreach(i -> exponents[i, unit] = exponents[i, a] + power * exponents[i, b], axes(exponents, 1))
    return unit
end

"The row of the last base or unknown unit in which `a` and `b` differ, or 0."
function last_difference(equations::UnitEquations, a::Int, b::Int)
    (; exponents) = equations
    return something(findlast(i -> abs(exponents[i, a] - exponents[i, b]) > UNIT_TOLERANCE, axes(exponents, 1)), 0)
end

"Whether some constant can still change the unit."
is_open(equations::UnitEquations, unit::Int) = last_difference(equations, unit, PURE_NUMBER) > equations.known

"Make two units one, and return it."
function equate!(equations::UnitEquations, a::Int, b::Int)
    (; exponents, known), pivot = equations, last_difference(equations, a, b)
    pivot == 0 && return a
    ratio = exponents[:, a] - exponents[:, b]
    if pivot <= known
        push!(equations.conditions, resize!(ratio, known))
    else
        for unit in 1:(equations.count)
            view(exponents, :, unit) .-= exponents[pivot, unit] / ratio[pivot] .* ratio
        end
    end
    return a
end

"The unit of a call. `exponent` is the value of its last argument, if that is a real constant."
function call_unit!(equations::UnitEquations, properties::Properties, arguments::AbstractVector{Int}, exponent)
    (; units) = properties
    alike(unit::Int) = foldl((a, b) -> equate!(equations, a, b), arguments; init=unit)
    units == PRODUCT && return product_unit!(equations, arguments[1], arguments[2], 1.0)
    units == QUOTIENT && return product_unit!(equations, arguments[1], arguments[2], -1.0)
    units == POWER_OF && return product_unit!(equations, PURE_NUMBER, arguments[1], properties.power)
    if units == PRODUCT_PLUS
        return equate!(equations, product_unit!(equations, arguments[1], arguments[2], 1.0), arguments[3])
    end
    units == ALIKE && return alike(arguments[1])
    units == GATED && return arguments[end]
    if units == RAISED && exponent !== nothing
        equate!(equations, arguments[2], PURE_NUMBER)
        isinteger(2exponent) || push!(equations.radicands, arguments[1])
        return product_unit!(equations, PURE_NUMBER, arguments[1], exponent)
    end
    units == SIGNS || alike(units == COMPARES ? arguments[1] : PURE_NUMBER)
    return PURE_NUMBER
end

"The unit of a tree, given `leaf(position)`. The numbers in an operator's body are pure."
function tree_unit!(leaf, equations::UnitEquations, operators::Vector{Operator}, bodies::Dict{Int,Tree}, tree::Tree)
    position = Ref(0)
    return fold(Int, tree) do node, arguments
        position[] += 1
        node.kind == CALL || return leaf(position[])::Int
        body = get(bodies, node.index, nothing)
        body === nothing || return body_unit!(equations, body, collect(arguments))
        last_value = tree[position[] - 1].value
        exponent = last_value isa Hardware ? Float64(last_value) : nothing
        return call_unit!(equations, operators[node.index].properties, arguments, exponent)
    end[1]
end

function body_unit!(equations::UnitEquations, body::Tree, arguments::Vector{Int})::Int
    leaf(i::Int) = body[i].kind == VARIABLE ? arguments[body[i].index] : PURE_NUMBER
    return tree_unit!(leaf, equations, BUILTIN_OPERATORS, Dict{Int,Tree}(), body)
end

is_number(node::Node) = node.kind != VARIABLE && node.kind != CALL

"The unit of each number, by its position. Literals come first, so that they take a unit only where no constant can."
function unknown_units!(equations::UnitEquations, tree::Tree)
    units = zeros(Int, length(tree))
    for is_fitted in (false, true), (i, node) in enumerate(tree)
        is_number(node) && has_value(node) == is_fitted || continue
        units[i] = first_place(tree, i) == i ? unknown_unit!(equations) : units[first_place(tree, i)]
    end
    return units
end

"The equations of a tree over the SI dimensions, and its unit among them."
function dimension_equations(units::Units, language::Language, tree::Tree)
    equations = UnitEquations(7, units.dimensionless_constants ? 0 : count(is_number, tree), length(tree))
    numbers = units.dimensionless_constants ? fill(PURE_NUMBER, length(tree)) : unknown_units!(equations, tree)
    unit = tree_unit!(equations, language.operators, units.bodies, tree) do i
        tree[i].kind == VARIABLE ? known_unit!(equations, units.columns[tree[i].index]) : numbers[i]
    end
    return equations, unit
end

"Whether the tree can have the dimension `wanted`, or any if that is `nothing`."
function is_consistent(units::Units, language::Language, tree::Tree, wanted::Union{Nothing,Dimension}=units.target)
    equations, unit = dimension_equations(units, language, tree)
    wanted === nothing || equate!(equations, unit, known_unit!(equations, wanted))
    return isempty(equations.conditions)
end

"The dimension of a tree, or `nothing` if it is inconsistent or its constants leave that open."
function dimension_of(units::Units, language::Language, tree::Tree)
    equations, unit = dimension_equations(units, language, tree)
    isempty(equations.conditions) && !is_open(equations, unit) || return nothing
    return ntuple(i -> equations.exponents[i, unit], Val(7))
end

"""
The unit of each constant, as exponents of the columns' units and then the target's; and in the same
terms, the products that the tree takes to be 1. Where it leaves a choice, a constant is a pure number.
"""
function constant_units(units::Units, language::Language, tree::Tree)
    known = length(units.columns) + 1
    equations = UnitEquations(known, count(is_number, tree), length(tree))
    numbers = unknown_units!(equations, tree)
    base_unit!(index::Integer) = known_unit!(equations, (1:known) .== index)
    unit = tree_unit!(equations, language.operators, units.bodies, tree) do i
        tree[i].kind == VARIABLE ? base_unit!(tree[i].index) : numbers[i]
    end
    equate!(equations, unit, base_unit!(known))
    for radicand in equations.radicands
        is_open(equations, radicand) && equate!(equations, radicand, PURE_NUMBER)
    end
    return [equations.exponents[1:known, numbers[i]] for i in constant_places(tree)], equations.conditions
end
