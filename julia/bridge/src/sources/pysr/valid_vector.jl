"The supertype of the struct that a `TypeSpec` declares."
abstract type DeclaredValue end

"""
A template's value on every row. Arithmetic applies row by row, and gives an invalid vector where it
would otherwise throw or give a number that is not finite.
"""
struct ValidVector{A<:AbstractVector}
    x::A
    valid::Bool
end

rows_of(vector::ValidVector) = vector.x
rows_of(scalar) = Ref(scalar)
is_usable(argument) = !(argument isa ValidVector) || argument.valid
first_vector(arguments::Tuple) = arguments[1] isa ValidVector ? arguments[1] : first_vector(Base.tail(arguments))

column_of(::Type{T}, vector::ValidVector, ::Int) where {T} = convert(Vector{T}, vector.x)
column_of(::Type{T}, scalar, rows::Int) where {T} = fill(convert(T, scalar), rows)

function all_finite(values::AbstractVector{<:Number})
    faults = 0
    @simd for x in values
        faults += !isfinite(x)
    end
    return faults == 0
end
all_finite(::AbstractVector) = true

"Apply `f` to each row of vectors and scalars."
function rowwise(f::F, arguments::Vararg{Any,N}) where {F,N}
    invalid = ValidVector(first_vector(arguments).x, false)
    all(is_usable, arguments) || return invalid
    values = try
        f.(map(rows_of, arguments)...)
    catch error
        error isa DomainError || rethrow()
        return invalid
    end
    return ValidVector(values, all_finite(values))
end

"As `rowwise`, but real numbers go through the core's kernel for the built-in operator `code`."
rowwise_builtin(f, code::Int, arguments...) = by_element_type(f, code, first_vector(arguments).x, arguments)
by_element_type(f::F, ::Int, ::AbstractVector, arguments::Tuple) where {F} = rowwise(f, arguments...)

function by_element_type(
    f, code::Int, like::Vector{T}, arguments::Tuple{Vararg{Union{Real,ValidVector{Vector{T}}}}}
) where {T<:Hardware}
    all(is_usable, arguments) || return ValidVector(like, false)
    columns = Vector{T}[column_of(T, argument, length(like)) for argument in arguments]
    return run_kernel(code, columns)
end

function run_kernel(code::Int, columns::Vector{Vector{T}}) where {T}
    result = similar(columns[1])
    check_lengths(columns, length(result))
    operands = Slice{T}[Slice(column, 0) for column in columns]
    LawSearch.run_builtin!(code, Frame{T}(operands, 1, Slice(result, 0), length(result)))
    return ValidVector(result, all_finite(result))
end

"The core's kernels do not check bounds."
function check_lengths(columns::Vector, rows::Int)
    all(column -> length(column) == rows, columns) || throw(DimensionMismatch("the vectors differ in length"))
end
