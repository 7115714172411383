"One equation on a tape. Each pair is a place among the tape's free leaves, and which variable or constant that is."
struct Rate
    tape::Tape
    variables::Vector{NTuple{2,Int}}
    constants::Vector{NTuple{2,Int}}
end

"""
Carries a block of states, each from its node to the next, by the classical Runge–Kutta method. A component has
`layers` of `capacity` rows: its values, and then their slopes in each starting component and each constant.
"""
mutable struct Flow
    const recording::Recording
    const capacity::Int
    const rates::Vector{Rate}
    layers::Int
    "The node of each row in use, and its substep."
    const nodes::Vector{Int}
    const substeps::Vector{Float64}
    const state::Vector{Float64}
    const stage::Vector{Float64}
    const slope::Vector{Float64}
    const total::Vector{Float64}
    const inputs::Vector{Float64}
    "The most that was met since the system was loaded."
    stiffness::Float64
    work::Float64
end

function Flow(language::Language, recording::Recording)
    capacity = min(node_count(recording), dimension(recording) <= 4 ? 256 : 64)
    rates = [Rate(Tape(language, [zeros(capacity)], capacity), [], []) for _ in 1:state_count(recording)]
    inputs = zeros(capacity * input_count(recording))
    return Flow(recording, capacity, rates, 0, [], zeros(capacity), [], [], [], [], inputs, 0.0, 0.0)
end

function layer(flow::Flow, values::Vector{Float64}, component::Int, index::Int)
    return Slice(values, ((component - 1) * flow.layers + index - 1) * flow.capacity)
end

input_values(flow::Flow, input::Int) = Slice(flow.inputs, (input - 1) * flow.capacity)

"Load a system, and return the constants for which `is_free(node)`."
function load_system!(is_free::F, flow::Flow, tree::Tree) where {F}
    point, flow.stiffness = Float64[], 0.0
    # A tape takes slopes in its parameters, so the variables become named ones.
    leaf(node::Node) = node.kind == VARIABLE ? Node(PARAMETER, 0, node.index, 0.0) : node
    for (rate, range) in zip(flow.rates, tree_spans(tree))
        own = Node[has_value(node) && is_free(node) ? parameter(node.value) : leaf(node) for node in tree[range]]
        load!(rate.tape, own), empty!(rate.variables), empty!(rate.constants)
        for (place, node) in enumerate(own[rate.tape.free])
            is_named(node) || push!(point, real_value(node))
            is_named(node) ? push!(rate.variables, (place, node.index)) : push!(rate.constants, (place, length(point)))
        end
    end
    return point
end

"Take `flow.nodes` in hand, at these constants. Each row's `start(component, row)` is where it stands."
function begin_block!(start::F, flow::Flow, point::Vector{Float64}; slopes::Bool) where {F}
    (; capacity), width, rows = flow, dimension(flow.recording), length(flow.nodes)
    flow.layers = 1 + slopes * (width + length(point))
    for values in (flow.state, flow.stage, flow.slope, flow.total)
        resize!(values, capacity * flow.layers * width)
    end
    fill!(flow.state, 0.0)
    for i in 1:width
        values = layer(flow, flow.state, i, 1)
        foreach(row -> values[row] = start(i, row), 1:rows)
        slopes && fill_rows!(layer(flow, flow.state, i, 1 + i), 1.0, rows)
    end
    for (; tape, variables, constants) in flow.rates
        seek!(tape, capacity - rows)
        fill_rows!(root_adjoints(tape), 1.0, rows)
        foreach(((place, j),) -> fill_rows!(tape.values[tape.free[place]], point[j], rows), constants)
        for (place, j) in variables
            tape.values[tape.free[place]] = j > width ? input_values(flow, j - width) : layer(flow, flow.stage, j, 1)
        end
    end
end

@inline function add_product!(total::Slice, a::Slice, b::Slice, rows::Int)
    @simd ivdep for row in 1:rows
        total[row] = muladd(a[row], b[row], total[row])
    end
end

"Set `slope` from `stage`, so many `substeps` after the nodes."
function evaluate_stage!(flow::Flow, substeps::Float64, needs_jacobian::Bool)
    (; recording, capacity, layers, nodes), rows = flow, length(flow.nodes)
    width, states = dimension(recording), state_count(recording)
    for input in 1:input_count(recording), row in 1:rows
        input_values(flow, input)[row] = input_at(recording, input, nodes[row], substeps * flow.substeps[row])
    end
    lower = (width - states) * layers * capacity
    copyto!(flow.slope, 1, flow.stage, states * layers * capacity + 1, lower)
    fill!(view(flow.slope, (lower + 1):length(flow.slope)), 0.0)
    for (i, (; tape, variables, constants)) in zip((width - states + 1):width, flow.rates)
        ones = root_adjoints(tape)
        add_product!(layer(flow, flow.slope, i, 1), recompute!(tape), ones, rows)
        (needs_jacobian || layers > 1) && backward!(tape)
        for (place, j) in variables, index in 2:(j > width ? 0 : layers)
            slopes = layer(flow, flow.slope, i, index)
            add_product!(slopes, jacobian_column(tape, place), layer(flow, flow.stage, j, index), rows)
        end
        for (place, j) in (layers > 1 ? constants : empty(constants))
            add_product!(layer(flow, flow.slope, i, 1 + width + j), jacobian_column(tape, place), ones, rows)
        end
        flow.work += 2tape.work + layers * (length(variables) + 3) * (6 + 0.2rows)
        tape.work = 0.0
    end
end

"The most that any row's step times its Jacobian comes to, with the components in units of their `sizes`."
function stiffness(flow::Flow, sizes::Vector{Float64})
    (; recording, nodes), width, states = flow, dimension(flow.recording), state_count(flow.recording)
    sums = flow.substeps
    most = maximum(i -> sizes[i + states] / sizes[i], 1:(width - states); init=0.0)
    most *= maximum(node -> recording.steps[node], nodes)
    for (i, (; tape, variables)) in zip((width - states + 1):width, flow.rates)
        fill!(sums, 0.0)
        for (place, j) in variables
            j <= width || continue
            column, ratio = jacobian_column(tape, place), sizes[j] / sizes[i]
            @inbounds @simd for row in eachindex(nodes)
                sums[row] += abs(column[row]) * ratio
            end
        end
        @inbounds for row in eachindex(nodes)
            most = ifelse(sums[row] * recording.steps[nodes[row]] > most, sums[row] * recording.steps[nodes[row]], most)
        end
    end
    return most
end

"A substep is stable up to this stiffness. A step may have this much, and at most so many substeps for accuracy."
const STABLE_STIFFNESS, MOST_STIFFNESS, MOST_FINE_SUBSTEPS = 2.5, 320.0, 32

"For each stage: when it is, its weight, and how far along its slope the next one lies."
const RUNGE_KUTTA = ((0.0, 1 / 6, 0.5), (0.5, 1 / 3, 0.5), (0.5, 1 / 3, 1.0), (1.0, 1 / 6, 0.0))

"Carry the rows in hand to their next nodes, in substeps of about this `fineness`. False if the system is too stiff."
function advance!(flow::Flow, sizes::Vector{Float64}, fineness::Float64, most_stiffness::Float64=MOST_STIFFNESS)
    (; recording, nodes, state, stage, slope, total), rows = flow, length(flow.nodes)
    copyto!(stage, state), copyto!(total, state)
    evaluate_stage!(flow, 0.0, true)
    reach = stiffness(flow, sizes)
    reach <= most_stiffness || return false
    flow.stiffness = max(flow.stiffness, reach)
    # A rate that reads only inputs is not stiff, and yet it changes within a step.
    fine = min(clamp(reach, input_count(recording) > 0 ? 0.3 : 0.0, 4.0) / fineness, MOST_FINE_SUBSTEPS)
    wanted = max(fine, reach / STABLE_STIFFNESS, 1.0)
    count, substeps = ceil(Int, wanted), Slice(flow.substeps, 0)
    foreach(row -> substeps[row] = recording.steps[nodes[row]] / count, 1:rows)
    for done in 0:(count - 1)
        for (time, weight, ahead) in RUNGE_KUTTA
            done + time > 0 && evaluate_stage!(flow, done + time, false)
            for offset in 0:(flow.capacity):(length(state) - 1)
                @inbounds @simd ivdep for row in 1:rows
                    change = substeps[row] * slope[offset + row]
                    total[offset + row] = muladd(weight, change, total[offset + row])
                    stage[offset + row] = muladd(ahead, change, state[offset + row])
                end
            end
        end
        copyto!(state, total), copyto!(stage, total)
    end
    return true
end
