# Pen programs for turtle_graphics.py. A program is a list of commands, each a complex number:
# a real one moves forward that far, and an imaginary one turns left by that many radians.

const Commands = Vector{ComplexF64}
const MOST_COMMANDS = 8192
const GRID = 96

is_turn(command) = iszero(real(command))
turns(commands) = imag.(filter(is_turn, commands))

function with_turns(commands, angles)
    result = copy(commands)
    result[is_turn.(commands)] = im .* angles
    return result
end

function spelled(command)
    is_turn(command) || return "f$(real(command))"
    return "t$(round(rad2deg(rem2pi(imag(command), RoundNearest)); digits=3))"
end

"The points that the pen passes through."
function corners(commands)
    points, heading = [0.0im], 1.0 + 0.0im
    for command in commands
        is_turn(command) ? (heading *= exp(command)) : push!(points, points[end] + heading * command)
    end
    return points
end

"Each forward move replaced by the whole program, shrunk to cover the same distance."
function nested(commands)
    reach = abs(corners(commands)[end])
    reach > 1e-9 && length(commands)^2 <= MOST_COMMANDS || return Commands()
    shrunk(move) = [is_turn(command) ? command : command * move / reach for command in commands]
    return reduce(vcat, [is_turn(command) ? [command] : shrunk(command) for command in commands])
end

"The pixels that a program lights, once its drawing is centred and scaled to the grid."
function lit_pixels(commands)
    path, lit, pixels = corners(commands), falses(GRID, GRID), Complex{Int16}[]
    (left, right), (bottom, top) = extrema(real, path), extrema(imag, path)
    extent, centre = max(right - left, top - bottom), complex(left + right, bottom + top) / 2
    1e-9 < extent < Inf || return pixels
    # The odd offset keeps straight lines off the borders between pixels.
    points = (path .- centre) .* ((GRID - 7) / extent) .+ (GRID / 2 + 0.64) * (1 + im)
    for (from, to) in zip(points, @view points[2:end])
        steps = 1 + ceil(Int, 2abs(to - from))
        for step in 0:steps
            point = from + (to - from) * (step / steps)
            x, y = round(Int16, real(point)), round(Int16, imag(point))
            lit[x, y] || push!(pixels, complex(x, y))
            lit[x, y] = true
        end
    end
    return pixels
end

function mean_distance(pixels, others)
    xs, ys = Int32.(real.(others)), Int32.(imag.(others))
    total = 0.0
    for pixel in pixels
        nearest = typemax(Int32)
        @simd for i in eachindex(xs, ys)
            @inbounds dx, dy = xs[i] - real(pixel), ys[i] - imag(pixel)
            nearest = min(nearest, dx * dx + dy * dy)
        end
        total += sqrt(nearest)
    end
    return total / length(pixels)
end

"The chamfer distance between two drawings, in grid widths. Zero means the same pixels."
function chamfer(first_commands, second_commands)
    a, b = lit_pixels(first_commands), lit_pixels(second_commands)
    return isempty(a) ? 4.0 : (mean_distance(a, b) + mean_distance(b, a)) / 2GRID
end
