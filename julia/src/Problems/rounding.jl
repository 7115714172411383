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

"The loss of a perfect prediction, and what rounding can add to it."
function loss_limits(language::Language, data::Dataset, loss::Loss, nonnegative::Bool, is_late=Returns(false))
    @nospecialize
    (; domain), unknown = language, (nonnegative ? 0.0 : -Inf, 0.0)
    comparison = loss isa Objective ? something(loss.row_loss, loss) : loss
    is_objective = comparison isa Objective
    domain.scalars === nothing && return unknown
    is_objective && !(nonnegative && is_real(domain) && loss.tap === nothing && !allequal(data.y)) && return unknown
    function loss_at(factor)
        is_objective && is_late()::Bool && return Inf
        # The hooks are written for constants, and need not work on targets.
        predicted = try
            scaled(domain, data.y, factor)
        catch
            return Inf
        end
        moved = typeof(data)(setindex!(copy(data.columns), predicted, 1), copy(data.y), data.weights, nothing)
        return score(Scorer(language, moved, comparison, false), [variable(1)])
    end
    perfect = loss_at(1.0)
    # An objective may judge more than the fit, so only a loss of zero is known to be its floor.
    isfinite(perfect) && (!is_objective || perfect == 0) || return unknown
    # Margin losses go on falling past the target, and some likelihoods are undefined at it.
    nearby = min(loss_at(1.01), is_objective ? Inf : loss_at(0.99))
    perfect <= nearby || return unknown
    rounding = abs(loss_at(1 + rounding_error(data.y)) - perfect)
    # A hit-or-miss loss jumps at the least change, which must not pass for rounding.
    return (perfect, rounding < (nearby - perfect) / 2 ? rounding + 64eps(perfect) * !iszero(perfect) : 0.0)
end
