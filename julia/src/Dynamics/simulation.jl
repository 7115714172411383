# A fit starts anew at every node, and so does not show what the system does when it is left to itself.

"A simulation has blown up once a component is this many of its sizes from the course."
const BLOWN_UP_SIZES = 100.0

"No simulation runs for more nodes, but another takes over from the course."
const LONGEST_SIMULATION = 2000

"Inf if the system blows up from where its course begins; and else what it pays for poles along the course."
function simulation_price(problem::Problem, flow::Flow, fit::Fit)
    (; recording, capacity), (; path) = flow, fit.course
    point, sizes = load_system!(is_fitted, flow, fit.tree), component_sizes(recording, fit.course)
    starts = filter(node -> is_first(recording, node) || node % LONGEST_SIMULATION == 0, 1:node_count(recording))
    for block in Iterators.partition(starts, capacity)
        stays_bounded!(flow, point, path, sizes, collect(block)) || return Inf
    end
    nodes = copy!(flow.nodes, round.(Int, range(1, node_count(recording); length=capacity)))
    begin_block!((i, row) -> path[i, nodes[row]], flow, point; slopes=false)
    copyto!(flow.stage, flow.state)
    evaluate_stage!(flow, 0.0, false)
    return tuned(DynamicsSettings, problem).crossed_pole_price * any(rate -> crosses_pole(rate.tape), flow.rates)
end

function stays_bounded!(
    flow::Flow, point::Vector{Float64}, path::Matrix{Float64}, sizes::Vector{Float64}, starts::Vector{Int}
)
    (; steps), nodes = flow.recording, copy!(flow.nodes, starts)
    begin_block!((i, row) -> path[i, nodes[row]], flow, point; slopes=false)
    for _ in 1:LONGEST_SIMULATION
        any(node -> steps[node] > 0, nodes) || break
        advance!(flow, sizes, 1.0) || return false
        map!(node -> node + (steps[node] > 0), nodes, nodes)
        for (i, size) in enumerate(sizes), (row, node) in enumerate(nodes)
            abs(layer(flow, flow.state, i, 1)[row] - path[i, node]) < BLOWN_UP_SIZES * size || return false
        end
    end
    return true
end
