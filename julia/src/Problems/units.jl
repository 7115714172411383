"Exponents of the seven SI base dimensions."
const Dimension = NTuple{7,Float64}

const DIMENSIONLESS = ntuple(_ -> 0.0, 7)

"The dimension of whatever holds a constant that may take any unit."
const ANY_DIMENSION = ntuple(_ -> NaN, 7)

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

is_open(dimension::Dimension) = isnan(dimension[1])

"The one dimension that both can have, or `nothing`."
function unified(a::Union{Nothing,Dimension}, b::Union{Nothing,Dimension})
    (a === nothing || b === nothing) && return nothing
    is_open(a) && return b
    return is_open(b) || all(abs.(a .- b) .< 1e-6) ? a : nothing
end

function common_dimension(dimensions)
    common::Union{Nothing,Dimension} = ANY_DIMENSION
    for dimension in dimensions
        common = unified(common, dimension)
    end
    return common
end

const FIXED_POWERS = Dict(
    code"square" => 2.0,
    code"cube" => 3.0,
    code"sqrt" => 0.5,
    code"protected_sqrt" => 0.5,
    code"cbrt" => 1 / 3,
    code"inv" => -1.0,
)

const KEEP_DIMENSION = ("+", "-", "neg", "abs", "relu", "max", "min", "mod", "clamp")
const COMPARE = ("sign", "greater", "greater_equal", "less", "less_equal")

"The dimension of a call, or `nothing`. An operator with no rule takes and gives pure numbers."
function call_dimension(operator::Operator, arguments::AbstractVector{Dimension})
    (; code, name) = operator
    code == code"*" && return arguments[1] .+ arguments[2]
    code in (code"/", code"protected_div") && return arguments[1] .- arguments[2]
    haskey(FIXED_POWERS, code) && return arguments[1] .* FIXED_POWERS[code]
    code == code"cond" && return arguments[2]
    code in (code"fma", code"muladd") && return unified(arguments[1] .+ arguments[2], arguments[3])
    common = common_dimension(arguments)
    code != 0 && name in KEEP_DIMENSION && return common
    code != 0 && name in COMPARE && return common === nothing ? nothing : DIMENSIONLESS
    return unified(DIMENSIONLESS, common)
end

"The dimension of a tree whose variables have the dimensions `columns`, or `nothing`."
function dimension_of(units::Units, operators::Vector{Operator}, tree::Tree, columns=units.columns)
    in_body = operators === BUILTIN_OPERATORS
    consistent, position = Ref(true), Ref(0)
    dimensions = fold(Dimension, tree) do node, arguments
        position[] += 1
        node.kind == VARIABLE && return columns[node.index]
        has_value(node) && return units.dimensionless_constants || in_body ? DIMENSIONLESS : ANY_DIMENSION
        dimension::Union{Nothing,Dimension} = if !in_body && haskey(units.bodies, node.index)
            dimension_of(units, BUILTIN_OPERATORS, units.bodies[node.index], collect(arguments))
        elseif operators[node.index].code == code"^" && tree[position[] - 1].value isa Real
            arguments[1] .* Float64(tree[position[] - 1].value)::Float64
        else
            call_dimension(operators[node.index], arguments)
        end
        consistent[] &= dimension !== nothing
        return something(dimension, ANY_DIMENSION)
    end
    return consistent[] ? dimensions[1] : nothing
end

function is_consistent(units::Units, language::Language, tree::Tree)
    target = something(units.target, ANY_DIMENSION)
    return unified(dimension_of(units, language.operators, tree), target) !== nothing
end
