"An exact law is printed with at least this many digits, or as many as keep it within so many roundings."
const EXACT_DIGITS, EXACT_PRINT_ROUNDINGS = 7, 1e11

"Each constant's error with the others held still. `rounding` is the noise of an exact fit, or `nothing`."
function lone_errors(linear::Linearization, rounding::Union{Nothing,Float64})
    (; standardized, count) = linear
    noise = rounding === nothing ? sqrt(sum(abs2, standardized[:, end]) / count) : EXACT_PRINT_ROUNDINGS * rounding
    return noise ./ column_lengths(standardized)
end

constant_ranges(coordinates::Coordinates) = filter(!isempty, coordinates.ranges[constant_places(coordinates.tree)])

"""
Each constant's digits down to the second of its lone error. That is never coarser than its standard error calls
for, and keeps the fit where constants nearly cancel.
"""
function supported_digits(coordinates::Coordinates, errors::Vector{Float64}, exact::Bool)
    stored(x) = has_narrow_floats(coordinates.language.domain.type) ? Float64(Float32(x)) : x
    digits = map(coordinates.origin, errors) do x, error
        wanted = floor(log10(abs(x))) - floor(log10(error)) + 2
        needed = Int(clamp(isnan(wanted) ? 17.0 : wanted, exact ? EXACT_DIGITS : 2, 17))
        is_enough(digits) = stored(parse(Float64, decimal_text(x, digits))) == x
        return something(findfirst(is_enough, 1:(needed - 1)), needed)
    end
    return Int[maximum(digits[range]) for range in constant_ranges(coordinates)]
end
