"States as measured at nodes in time, in unbroken pieces. Matrices have a column for each node."
struct Recording
    "NaN where blank."
    values::Matrix{Float64}
    "The variances of the values, if they are known."
    known_variances::Union{Nothing,Matrix{Float64}}
    "The time to the next node, or 0 at the end of a piece."
    steps::Vector{Float64}
    "For each input, four rows: the coefficients of a cubic in the time since the node."
    cubics::Matrix{Float64}
    "The user's number for each node."
    labels::Vector{Int}
    "The derivative that the equations give. A system's components are the states and then each lower derivative."
    order::Int
    "For each state: its standard deviation, the size below which relative noise stops shrinking, and its values."
    spreads::Vector{Float64}
    feet::Vector{Float64}
    counts::Vector{Int}
end

"The share of a state's values that lie below its foot."
const FOOT_SHARE = 0.03

function Recording(values::Matrix{Float64}, variances, steps, cubics, labels, order::Int)
    known = [filter(!isnan, values[i, :]) for i in axes(values, 1)]
    spreads = [sqrt(sum(abs2, own .- sum(own) / length(own)) / length(own)) + floatmin(Float32) for own in known]
    foot(own, spread) = sort!(abs.([filter(!iszero, own); spread]))[ceil(Int, FOOT_SHARE * end)]
    return Recording(values, variances, steps, cubics, labels, order, spreads, foot.(known, spreads), length.(known))
end

state_count(recording::Recording) = size(recording.values, 1)
node_count(recording::Recording) = length(recording.steps)
input_count(recording::Recording) = size(recording.cubics, 1) ÷ 4
dimension(recording::Recording) = recording.order * state_count(recording)
is_first(recording::Recording, node::Int) = node == 1 || @inbounds recording.steps[node - 1] == 0
usual_step(recording::Recording) = sum(recording.steps) / node_count(recording)

function pieces_of(recording::Recording)
    lasts = findall(iszero, recording.steps)
    return UnitRange{Int}[(before + 1):last for (before, last) in zip([0; lasts], lasts)]
end

@inline function input_at(recording::Recording, input::Int, node::Int, time::Float64)
    return evalpoly(time, ntuple(k -> @inbounds(recording.cubics[4input - 4 + k, node]), Val(4)))
end

"Each input's values at this share of every node's step."
function inputs_at(recording::Recording, share::Float64)
    along(input::Int) = Float64[input_at(recording, input, k, share * step) for (k, step) in enumerate(recording.steps)]
    return Vector{Float64}[along(input) for input in 1:input_count(recording)]
end

"One state alone, with no inputs, for an equation of this order."
function lone_state(recording::Recording, state::Int, order::Int)
    (; values, known_variances, steps, labels, spreads, feet, counts), own = recording, [state]
    variances = known_variances === nothing ? nothing : known_variances[own, :]
    no_inputs = zeros(0, length(steps))
    return Recording(values[own, :], variances, steps, no_inputs, labels, order, spreads[own], feet[own], counts[own])
end
