"Whether the type holds floats of less than double precision."
function has_narrow_floats(@nospecialize type)::Bool
    type isa Union && return any(has_narrow_floats, Base.uniontypes(type))
    type <: Array && return has_narrow_floats(eltype(type))
    type <: Union{Float16,Float32} && return true
    return isconcretetype(type) && !ismutabletype(type) && any(has_narrow_floats, Any[fieldtypes(type)...])
end

"How far, relative to its size, rounding may move a prediction."
rounding_error(::Type{T}) where {T<:Number} = real(T) === Float64 ? 1e-13 : 2.0 * eps(real(T))
rounding_error(@nospecialize type::Type) = rounding_error(has_narrow_floats(type) ? Float32 : Float64)

rounding_error(@nospecialize targets::Vector) = rounding_error(eltype(targets))

# Doubles that were once single-precision numbers have only that precision. Short fractions say nothing.
function rounding_error(targets::Vector{Float64})
    is_long(y) = !isinteger(y) && trailing_zeros(bits(y)) < 33
    were_single = all(y -> y == Float32(y), targets) && 2count(is_long, targets) > length(targets)
    return rounding_error(were_single ? Float32 : Float64)
end

"The values with their real numbers multiplied by `factor`."
scaled(::Domain, values::Vector{T}, factor::Float64) where {T<:Number} = T.(values .* factor)
function scaled(domain::Domain, @nospecialize(values::Vector), factor::Float64)
    result = copy(values)
    for row in 1:(length(values)::Int)
        result[row] = domain.with_scalars(values[row], factor * domain.scalars(values[row])::Vector{Float64})
    end
    return result
end
