# A long recording ranks candidates on an excerpt: stretches from all over it, thinned where it is dense.

"The most nodes that rank candidates, times the dimension; the fewest that an excerpt has; and those of a stretch."
const RANKING_COMPONENTS, LEAST_EXCERPT, STRETCH_NODES = 3000, 600, 150

"Thinning stops where a state moves by this share of its spread from node to node."
const THINNED_MOVE = 0.15

"Every so many nodes are enough to follow the course. An input's cubics hold only for one step, unless it is the time."
function thinning(recording::Recording, course::Course, wanted::Int)
    is_time(rows) = all(column -> column[2:4] == [1, 0, 0], eachcol(view(recording.cubics, rows, :)))
    all(input -> is_time((4input - 3):(4input)), 1:input_count(recording)) || return 1
    moves = diff(course.path[1:state_count(recording), :]; dims=2) .* (recording.steps[1:(end - 1)] .> 0)'
    fastest = maximum(sqrt.(vec(sum(abs2, moves; dims=2)) ./ node_count(recording)) ./ recording.spreads)
    return clamp(floor(Int, min(THINNED_MOVE / fastest, 1e6)), 1, cld(node_count(recording), wanted))
end

"The nodes of each piece of the excerpt, or `nothing` if the recording needs none."
function excerpt_pieces(recording::Recording, course::Course)
    wanted = max(RANKING_COMPONENTS ÷ dimension(recording), LEAST_EXCERPT)
    2node_count(recording) > 3wanted || return nothing
    stride = thinning(recording, course, wanted)
    pieces = [collect(piece[1:min(stride, end - 1):end]) for piece in pieces_of(recording)]
    sum(length, pieces) <= wanted + length(pieces) && return pieces
    stretches = [collect(part) for piece in pieces for part in Iterators.partition(piece, STRETCH_NODES)]
    filter!(stretch -> length(stretch) > 1, stretches)
    count = ceil(Int, wanted / sum(length, stretches) * length(stretches))
    return stretches[unique(round.(Int, range(1, length(stretches); length=max(count, 2))))]
end

function excerpt(recording::Recording, course::Course, pieces::Vector{Vector{Int}})
    (; values, known_variances, cubics, labels, order, spreads, feet), nodes = recording, reduce(vcat, pieces)
    steps = Float64[]
    for piece in pieces
        append!(steps, [sum(recording.steps[from:(to - 1)]) for (from, to) in zip(piece, piece[2:end])], 0.0)
    end
    variances = known_variances === nothing ? nothing : known_variances[:, nodes]
    counts = vec(count(!isnan, values[:, nodes]; dims=2))
    part = Recording(values[:, nodes], variances, steps, cubics[:, nodes], labels[nodes], order, spreads, feet, counts)
    return part, Course(course.path[:, nodes], course.variances, course.outliers[:, nodes])
end
