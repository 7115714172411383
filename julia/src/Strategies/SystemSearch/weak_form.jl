"""
One state's measurements against the integrals of some terms along a course, so that no derivative of the data is
taken. A Kalman filter whitens both, which makes it the weak form (Messenger and Bortz, 2021) with the test functions
that suit the noise and the times.
"""
struct WeakForm
    entries::Vector{Entry}
    "A column for each entry, scaled to unit length; and what it was multiplied by."
    features::Matrix{Float64}
    scales::Vector{Float64}
    target::Vector{Float64}
end

"""
The variables at each node and then halfway to the next, by the cubic through the four nearest nodes, or by a line
at the ends of a piece.
"""
function nodes_and_midpoints(recording::Recording, course::Course)
    (; steps), nodes = recording, node_count(recording)
    function midpoint(x::Vector{Float64}, k::Int)
        steps[k] > 0 || return x[k]
        slope(from) = (x[from + 1] - x[from]) / steps[from]
        bend(at) = (slope(at) - slope(at - 1)) / (steps[at] + steps[at - 1])
        before, after = !is_first(recording, k), steps[k + 1] > 0
        total = (before ? bend(k) : 0.0) + (after ? bend(k + 1) : 0.0)
        return (x[k] + x[k + 1]) / 2 - total / max(before + after, 1) * steps[k]^2 / 4
    end
    columns = variables_along(recording, course)
    halfway = [[midpoint(x, k) for k in 1:nodes] for x in columns[1:dimension(recording)]]
    return vcat.(columns, append!(halfway, inputs_at(recording, 0.5)))
end

"The weak form of a state, if each step may be disturbed by `share` of the noise beside what the course allows."
function WeakForm(job::Job, recording::Recording, course::Course, state::Int, library::Vector{Entry}, share::Float64)
    (; steps, order), nodes = recording, node_count(recording)
    kalman = reserve!(Kalman(lone_state(recording, state, order)), length(library) + 1)
    tape, is_valid = Tape(job.problem.language, nodes_and_midpoints(recording, course), 2nodes), falses(length(library))
    for (j, entry) in enumerate(library)
        values = forward!(tape, load!(tape, entry.tree))
        is_valid[j] = inner_product(values, values, 2nodes) < 1e200
        is_valid[j] && integrate!(kalman.means, j, values, steps, order)
    end
    roughness = unresolved_changes(recording, course, (order - 1) * state_count(recording) + state)
    for node in 1:nodes
        noise, disturbance = noise_at(recording, course, state, node)
        disturbance += roughness[node]^2
        step = is_first(recording, node) ? 1.0 : steps[node - 1]
        kalman.misses[node] = course.outliers[state, node] ? NaN : recording.values[state, node]
        kalman.noises[node], kalman.disturbances[node] = noise, disturbance + share * noise / step^(2order - 2)
        foreach(i -> kalman.transitions[i, i, node] = 1.0, 1:order)
        kalman.transitions[2:order, 1, node] .= step
    end
    for piece in pieces_of(recording)
        kalman.misses[piece] .-= course.path[state, first(piece)]
    end
    whitened = reshape(filter_nodes!(kalman).innovations, nodes, :)
    lengths = [sqrt(sum(abs2, view(whitened, :, j))) for j in eachindex(library)]
    kept = findall(is_valid .& (0 .< lengths .< Inf))
    spend!(job, 2tape.work + 8.0 * order * length(whitened))
    return WeakForm(library[kept], whitened[:, kept] ./ lengths[kept]', 1 ./ lengths[kept], whitened[:, end])
end

"The share of a third difference that Simpson's rule may miss."
const QUADRATURE_ERROR = 0.05

"For the step to each node, how much of a component's change may be lost where any state bends too sharply to follow."
function unresolved_changes(recording::Recording, course::Course, component::Int)
    (; steps, spreads), (; path), nodes = recording, course, node_count(recording)
    changes = [steps[k] > 0 ? path[component, k + 1] - path[component, k] : 0.0 for k in 1:nodes]
    slopes, result = diff(path[eachindex(spreads), :]; dims=2) ./ steps[1:(end - 1)]' ./ spreads, zeros(nodes)
    for k in 2:(nodes - 2)
        all(>(0), view(steps, (k - 1):(k + 1))) || continue
        bend = steps[k] * maximum(i -> abs(slopes[i, k - 1] - 2slopes[i, k] + slopes[i, k + 1]), eachindex(spreads))
        foreach(node -> result[node] = max(result[node], bend), k:(k + 2))
    end
    return result .*= QUADRATURE_ERROR * sqrt(sum(abs2, changes) / nodes)
end

"By Simpson's rule, what a rate with these values at the nodes and midpoints adds to each component on each step."
function integrate!(means::Array{Float64,3}, column::Int, values::Slice, steps::Vector{Float64}, order::Int)
    nodes = length(steps)
    @inbounds for k in 1:(nodes - 1)
        means[column, order, k + 1] = steps[k] / 6 * (values[k] + 4values[nodes + k] + values[k + 1])
        if order == 2
            means[column, 1, k + 1] = steps[k]^2 / 6 * (values[k] + 2values[nodes + k])
        end
    end
end
