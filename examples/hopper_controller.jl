# Rollouts for hopper_controller.py, through MuJoCo's C interface, so that all threads can simulate.
# The script defines MUJOCO, MODEL_FILE, STARTS and the state masks before this text.

const HORIZON, SUBSTEPS, SECONDS_PER_STEP = 1000, 4, 0.008
# Gymnasium's reward for staying up and moving forward, but with nothing for reckless speed.
const ALIVE_BONUS, TOP_SPEED = 1.0, 1.0

struct Simulator
    model::Ptr{Cvoid}
    data::Ptr{Cvoid}
end

function Simulator(xml::String)
    spec = @ccall MUJOCO.mj_parseXMLString(xml::Cstring, C_NULL::Ptr{Cvoid}, C_NULL::Ptr{Cvoid}, 0::Cint)::Ptr{Cvoid}
    model = @ccall MUJOCO.mj_compile(spec::Ptr{Cvoid}, C_NULL::Ptr{Cvoid})::Ptr{Cvoid}
    return Simulator(model, @ccall MUJOCO.mj_makeData(model::Ptr{Cvoid})::Ptr{Cvoid})
end

for name in (:mj_resetData, :mj_step)
    @eval $name(s) = ccall(($(QuoteNode(name)), MUJOCO), Cvoid, (Ptr{Cvoid}, Ptr{Cvoid}), s.model, s.data)
end
for name in (:mj_setState, :mj_getState)
    @eval $name(s, values, mask) =
        ccall(
            ($(QuoteNode(name)), MUJOCO), Cvoid, (Ptr{Cvoid}, Ptr{Cvoid}, Ptr{Float64}, Cint),
            s.model, s.data, values, mask,
        )
end

# For each thread, a simulator with Euler steps, which are four times as quick, and the true one.
const IDLE = Channel{NTuple{2,Simulator}}(Inf)
let xml = read(MODEL_FILE, String)
    foreach(_ -> put!(IDLE, (Simulator(replace(xml, "RK4" => "Euler")), Simulator(xml))), 1:Threads.nthreads())
end

"The inputs of a controller, as in the script's `observed`."
function observed(state)
    _, height, pitch, a, b, c, forward, upward, spin = state
    u, v, w = ntuple(joint -> clamp(state[9 + joint], -10, 10) / 10, 3)
    torso = map(x -> (x, x, x), (2 * (height - 1.25), 5pitch, forward / 5, upward / 5, spin / 5))
    return ((a, b, c), (b, c, a), (c, a, b), (u, v, w), (v, w, u), (w, u, v), torso...)
end

"The reward of one run, at most 1, and whether it lasted. Standing still counts as a fall."
function reward(controller, simulator, start)
    mj_resetData(simulator)
    mj_setState(simulator, start, MOTION)
    state, torques, total = copy(start), zeros(3), 0.0
    for step in 1:HORIZON
        commands = controller(observed(state))
        commands === nothing && return (total, false)
        mj_setState(simulator, torques .= tanh.(commands), CONTROL)
        foreach(_ -> mj_step(simulator), 1:SUBSTEPS)
        mj_getState(simulator, state, MOTION)
        distance, height, pitch = state
        upright, moving = height > 0.7 && abs(pitch) < 0.2, distance > 0.7 * (step * SECONDS_PER_STEP - 1.5)
        upright && moving || return (total, false)
        total += (ALIVE_BONUS + min(state[7], TOP_SPEED)) / (ALIVE_BONUS + TOP_SPEED) / HORIZON
    end
    return (total, true)
end

"""
The logarithm of how many times more reward there was to earn. The starts are taken in turn, and the
first fall forfeits them all, so poor controllers cost little. So does one that cannot reach `cutoff`.
"""
function shortfall(controller, cutoff)
    (quick, exact), total = take!(IDLE), 0.0
    loss(earned) = log(length(STARTS) / max(earned, 1e-6))
    try
        for (done, start) in enumerate(STARTS)
            earned, finished = reward(controller, done > length(STARTS) - 3 ? exact : quick, start)
            total += earned
            finished && loss(total + length(STARTS) - done) <= cutoff || break
        end
        return loss(total)
    finally
        put!(IDLE, (quick, exact))
    end
end
