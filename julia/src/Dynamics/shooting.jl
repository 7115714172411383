"What one thread needs to fit systems to a recording."
mutable struct Shooting
    const flow::Flow
    const kalman::Kalman
    const equations::NormalEquations
    const allows_outliers::Bool
end

function Shooting(language::Language, recording::Recording, allows_outliers::Bool)
    return Shooting(Flow(language, recording), Kalman(recording), NormalEquations(), allows_outliers)
end

function spend!(job::Job, shooting::Shooting)
    spend!(job, shooting.flow.work, 1)
    shooting.flow.work = 0.0
    return nothing
end

"A system with its likeliest course. Its `nats` are relative to those of states that are known only by their spreads."
struct Fit
    tree::Tree
    course::Course
    freedoms::Freedoms
    nats::Vector{Float64}
    "The cost of the precision of each constant that is not round."
    precision_costs::Vector{Float64}
    stiffness::Float64
end

"How far each component ranges."
function component_sizes(recording::Recording, course::Course)
    states, duration = state_count(recording), sum(recording.steps)
    return map(1:dimension(recording)) do i
        i <= states && return recording.spreads[i]
        level, state = divrem(i - 1, states) .+ (0, 1)
        least = recording.spreads[state] / duration^level
        return least + sqrt(sum(abs2, view(course.path, i, :)) / node_count(recording))
    end
end

"The stiffness of a substep whose error is lost in the states' usual noise. That error goes as its fourth power."
function fineness(kalman::Kalman)
    (; recording, noises, disturbances) = kalman
    noise(state) = sum(node -> noises[state, node] + disturbances[state, node], 1:node_count(recording))
    log_noise(state) = log(noise(state) / node_count(recording) / recording.spreads[state]^2)
    return clamp(3exp(sum(log_noise, 1:state_count(recording)) / 8state_count(recording)), 0.04, 1.2)
end

"Shoot from every node of the course, and filter. False if the system has no value somewhere, or is too stiff."
function shoot!(shooting::Shooting, point::Vector{Float64}, course::Course, most_stiffness::Float64=MOST_STIFFNESS)
    (; flow, kalman), (; path) = shooting, course
    (; recording), width, columns = flow, dimension(flow.recording), length(point) + 1
    (; transitions, means) = measure!(reserve!(kalman, columns), course)
    sizes, fine, last_start = component_sizes(recording, course), fineness(kalman), node_count(recording) - 1
    isnan(fine) && return false
    for first in 1:(flow.capacity):last_start
        nodes = copy!(flow.nodes, first:min(first + flow.capacity - 1, last_start))
        begin_block!((i, row) -> @inbounds(path[i, first + row - 1]), flow, point; slopes=true)
        advance!(flow, sizes, fine, most_stiffness) || return false
        @inbounds for i in 1:width, index in 1:(flow.layers)
            values = layer(flow, flow.state, i, index)
            for row in eachindex(nodes)
                if index == 1
                    means[columns, i, first + row] = values[row] - path[i, first + row]
                elseif index <= 1 + width
                    transitions[index - 1, i, first + row] = values[row]
                else
                    means[index - 1 - width, i, first + row] = values[row]
                end
            end
        end
    end
    flow.work += 2filtering_work(kalman) + 40length(kalman.misses)
    return isfinite(sum(filter_nodes!(kalman).nats))
end

"The Gauss–Newton step, in which a constant moves by more than its size over `caution` only if the data insist."
function constant_step!(shooting::Shooting, point::Vector{Float64}, caution::Float64)
    equations = clear!(shooting.equations, length(point))
    add_block!(equations, innovation_block(shooting.kalman))
    equilibrate!(_ -> false, equations) || return nothing
    solve!(j -> 1e-13 + min((caution * equations.scales[j] / point[j])^2, 100.0), equations) || return nothing
    return equations.move .* equations.scales
end

"Each state's nats, with its outliers and its disturbance paid for."
function state_nats(kalman::Kalman, course::Course, freedoms::Freedoms)
    (; recording) = kalman
    return map(1:state_count(recording)) do state
        outliers = count(view(course.outliers, state, :)) * outlier_price(recording, state)
        unexplained = recording.counts[state] * (log(recording.spreads[state]) + 0.5)
        return kalman.nats[state] - unexplained + outliers + disturbance_price(disturbance_freedom(freedoms, state))
    end
end

is_fitted(node::Node) = has_value(node) && !is_round(node)

function with_point(tree::Tree, point::Vector{Float64})
    result = copy(tree)
    result[findall(is_fitted, tree)] = constant.(point)
    return result
end

"A fit ends after so many `rounds`, or one that gains fewer nats than the `tolerance`."
Base.@kwdef struct Effort
    rounds::Int
    tolerance::Float64
    "Round constants stay as they are in any case."
    moves_constants::Bool = true
    most_stiffness::Float64 = MOST_STIFFNESS
    deadline::Deadline = NO_DEADLINE
end

"Up to this freedom, a disturbance may stand for what noise would explain better."
const DOUBTFUL_FREEDOM = 30.0

"Fit a system from the course `start`. It gives a `Fit`, or `nothing` if there is none or no hope of `bar` nats."
function fit!(shooting::Shooting, tree::Tree, start::Course, effort::Effort, bar::Float64=Inf)
    fit = descend!(shooting, tree, start, effort, bar)
    fit === nothing && return nothing
    1 < maximum(state -> disturbance_freedom(fit.freedoms, state), eachindex(fit.nats)) < DOUBTFUL_FREEDOM || return fit
    calm = descend!(shooting, fit.tree, calmed(shooting.flow.recording, fit.course), effort, sum(fit.nats))
    return calm !== nothing && sum(calm.nats) < sum(fit.nats) ? calm : fit
end

"Improve the constants, the noise and the course by turns."
function descend!(shooting::Shooting, tree::Tree, start::Course, effort::Effort, bar::Float64)
    (; kalman), (; rounds, tolerance, moves_constants, most_stiffness, deadline) = shooting, effort
    point, course = load_system!(is_fitted, shooting.flow, tree), copy(start)
    fit, earlier, caution, slack = nothing, point, 1.0, 3 + 0.02length(kalman.misses)
    for _ in 1:rounds
        step = shoot!(shooting, point, course, most_stiffness) ? constant_step!(shooting, point, caution) : nothing
        least = fit === nothing ? Inf : sum(fit.nats)
        if step !== nothing
            freedoms = Freedoms(smooth!(kalman, step .*= moves_constants), course)
            nats = state_nats(kalman, course, freedoms)
        end
        if step === nothing || !(sum(nats) < least + slack)
            fit === nothing && return nothing
            point, caution = (3earlier + point) / 4, 3caution
            course = between(fit.course, course)
            continue
        end
        costs = conditional_costs(shooting.equations, prior_widths(shooting.flow, point))
        fit = Fit(with_point(tree, point), copy(course), freedoms, nats, costs, shooting.flow.stiffness)
        gain = least - sum(nats)
        promised = moves_constants * dot_product(shooting.equations.move, shooting.equations.gradient) / 2
        (abs(gain) + promised < tolerance || has_passed(deadline)) && break
        sum(nats) - 3 * (max(gain, 0.0) + promised) > bar && return nothing
        earlier, point = point, point + step
        shooting.allows_outliers && update_outliers!(course, kalman)
        update_variances!(course, kalman.recording, freedoms)
        course.path .+= kalman.shifts
    end
    return fit
end

"A quarter of the way from a course to one that went too far."
function between(good::Course, bad::Course)
    variances = good.variances .^ 0.75 .* bad.variances .^ 0.25
    return Course((3good.path + bad.path) / 4, variances, copy(good.outliers))
end

"The range that each constant was picked from: its own size, and for a power at least 1."
function prior_widths(flow::Flow, point::Vector{Float64})
    widths = abs.(point)
    for (; tape, constants) in flow.rates, (place, j) in constants
        widths[j] = max(widths[j], is_exponent(tape.language, tape.tree, tape.free[place]))
    end
    return widths
end

"At each node, the rate at which a fit's disturbances change a state's highest component; or `nothing`."
function disturbance_rates(shooting::Shooting, fit::Fit, state::Int)
    (; kalman), point = shooting, load_system!(is_fitted, shooting.flow, fit.tree)
    shoot!(shooting, point, fit.course) || return nothing
    (; disturbances, disturbance_slopes), (; steps) = smooth!(kalman, zero(point)), kalman.recording
    pushes = disturbances[state, :] .* disturbance_slopes[state, :]
    return (pushes + [pushes[2:end]; 0.0]) ./ ([0.0; steps[1:(end - 1)]] + steps)
end
