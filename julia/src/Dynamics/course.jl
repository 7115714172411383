"Where the components are thought to be at each node, and how the recording scatters about that."
struct Course
    "A row for each component."
    path::Matrix{Float64}
    "For each state, a column of the `VARIANCES`."
    variances::Matrix{Float64}
    outliers::BitMatrix
end

Base.copy(course::Course) = Course(copy(course.path), copy(course.variances), copy(course.outliers))

"""
Those of a value, and those that a unit of time adds to a state. The relative ones are for a state of size 1. Known
errors are multiplied by the even noise.
"""
const VARIANCES = 1:4
const EVEN_NOISE, RELATIVE_NOISE, EVEN_DISTURBANCE, RELATIVE_DISTURBANCE = VARIANCES
const NOISES, DISTURBANCES = EVEN_NOISE:RELATIVE_NOISE, EVEN_DISTURBANCE:RELATIVE_DISTURBANCE

"No noise is taken to be a smaller share of its state's spread."
const LEAST_NOISE = 1e-8

"What each of a state's variances is multiplied by at a node."
@inline function variance_factors(recording::Recording, course::Course, state::Int, node::Int)
    (; known_variances) = recording
    square = @inbounds course.path[state, node]^2 + recording.feet[state]^2
    step = node > 1 ? @inbounds(recording.steps[node - 1]) : 0.0
    return (known_variances === nothing ? 1.0 : @inbounds(known_variances[state, node]), square, step, step * square)
end

"The variances of a state's value at a node, were it no outlier, and of the disturbance on the step to it."
@inline function noise_at(recording::Recording, course::Course, state::Int, node::Int)
    variances = ntuple(kind -> @inbounds(course.variances[kind, state]), Val(4))
    parts = variances .* variance_factors(recording, course, state, node)
    return parts[EVEN_NOISE] + parts[RELATIVE_NOISE], parts[EVEN_DISTURBANCE] + parts[RELATIVE_DISTURBANCE]
end

"Let a usual step disturb a state by at least this share of its noise."
function loosen!(course::Course, recording::Recording, state::Int, share::Float64)
    (; known_variances) = recording
    unit = known_variances === nothing ? 1.0 : sum(filter(!isnan, known_variances[state, :])) / recording.counts[state]
    least = course.variances[NOISES, state] .* (share * unit / usual_step(recording)^(2recording.order - 1))
    course.variances[DISTURBANCES, state] = max.(course.variances[DISTURBANCES, state], least)
    return course
end

"The course with next to no disturbance, and with noise in its place."
function calmed(recording::Recording, course::Course)
    (; variances) = result = copy(course)
    if recording.known_variances === nothing
        variances[NOISES, :] .+= 3usual_step(recording)^(2recording.order - 1) .* variances[DISTURBANCES, :]
    end
    variances[DISTURBANCES, :] .*= 1e-4
    return result
end

"Tell the filter how far the values are from the course, and how far they may be. An outlier may be anywhere."
function measure!(kalman::Kalman, course::Course)
    (; recording) = kalman
    @inbounds for node in 1:node_count(recording), state in 1:state_count(recording)
        miss = kalman.misses[state, node] = recording.values[state, node] - course.path[state, node]
        noise, kalman.disturbances[state, node] = noise_at(recording, course, state, node)
        kalman.noises[state, node] = noise + (course.outliers[state, node] ? recording.spreads[state]^2 + miss^2 : 0.0)
    end
    return kalman
end

"For each variance of each state: how many free numbers it is worth, and how many the smoother has used of it."
struct Freedoms
    granted::Matrix{Float64}
    used::Matrix{Float64}
end

function Freedoms(kalman::Kalman, course::Course)
    (; recording), granted, used = kalman, zero(course.variances), zero(course.variances)
    @inbounds for state in 1:state_count(recording)
        curvatures = slopes = (0.0, 0.0, 0.0, 0.0)
        for node in 1:node_count(recording)
            factors, counts = variance_factors(recording, course, state, node), !course.outliers[state, node]
            by_kind(values, disturbances) = ntuple(Val(4)) do kind
                @inbounds kind in NOISES ? counts * values[state, node] : disturbances[state, node]
            end
            slopes = slopes .+ factors .* abs2.(by_kind(kalman.value_slopes, kalman.disturbance_slopes))
            curvatures = curvatures .+ factors .* by_kind(kalman.value_curvatures, kalman.disturbance_curvatures)
        end
        granted[:, state] .= curvatures .* view(course.variances, :, state)
        used[:, state] .= slopes .* view(course.variances, :, state)
    end
    return Freedoms(max.(granted, 0.0), used)
end

function disturbance_freedom(freedoms::Freedoms, state::Int)
    return freedoms.granted[EVEN_DISTURBANCE, state] + freedoms.granted[RELATIVE_DISTURBANCE, state]
end

"A law needs no disturbance. One that does pays up to this price for each state, and half of it at this freedom."
const DISTURBANCE_PRICE, HALF_PRICE_FREEDOM = 6.0, 3.0

disturbance_price(freedom::Float64) = DISTURBANCE_PRICE * freedom / (freedom + HALF_PRICE_FREEDOM)

"How many times its freedom a disturbance must use, for more of it to be worth its price."
disturbance_toll(freedom::Float64) = 1 + 1.5DISTURBANCE_PRICE * HALF_PRICE_FREEDOM / (freedom + HALF_PRICE_FREEDOM)^2

"A variance that is not needed keeps this freedom, so that it can grow again."
const LEAST_FREEDOM = 0.01

"""
Move each variance toward where it uses the freedom that it has (MacKay, 1992). That settles their common size at
once but their shares only slowly, so those are moved further.
"""
function update_variances!(course::Course, recording::Recording, freedoms::Freedoms)
    (; variances), (; granted, used) = course, freedoms
    for state in 1:state_count(recording)
        common = sum(view(used, :, state)) / sum(view(granted, :, state))
        common > 0 || continue
        toll = disturbance_toll(disturbance_freedom(freedoms, state))
        for kind in VARIANCES
            granted[kind, state] > 0 || continue
            is_noise = kind in NOISES
            share = used[kind, state] / granted[kind, state] / common / (is_noise ? 1.0 : toll)
            factor = clamp(common * share^(is_noise || share > 1 ? 1.6 : 2.2), 1e-6, 1e4)
            variances[kind, state] *= max(factor, min(LEAST_FREEDOM / granted[kind, state], 10common))
        end
        if recording.known_variances === nothing
            variances[EVEN_NOISE, state] = max(variances[EVEN_NOISE, state], (LEAST_NOISE * recording.spreads[state])^2)
        elseif variances[EVEN_NOISE, state] < 1 + 3sqrt(2 / recording.counts[state])
            variances[EVEN_NOISE, state] = 1.0
        end
    end
end

"What it costs to say which of a state's values is an outlier."
outlier_price(recording::Recording, state::Int) = log(recording.counts[state]) + 2
const MOST_OUTLYING_SHARE = 0.15

"The nats that a value saves by being an outlier, as judged by all the others."
@inline function outlier_gain(kalman::Kalman, course::Course, state::Int, node::Int)
    (; recording), curvature = kalman, kalman.value_curvatures[state, node]
    curvature > 0 || return -Inf
    miss = kalman.value_slopes[state, node] / curvature
    variance = max(1 / curvature - kalman.noises[state, node], 0.0) + first(noise_at(recording, course, state, node))
    miss^2 > 9variance || return -Inf
    return (miss^2 / variance - log1p((recording.spreads[state]^2 + miss^2) / variance)) / 2
end

"An outlier makes its neighbours look like ones, so a new one must stand out from them."
function update_outliers!(course::Course, kalman::Kalman)
    (; recording), nodes = kalman, node_count(kalman.recording)
    for state in 1:state_count(recording)
        gains = Float64[outlier_gain(kalman, course, state, node) for node in 1:nodes]
        stands_out(node) = all(<=(gains[node]), view(gains, max(node - 2, 1):min(node + 2, nodes)))
        found = findall(>(outlier_price(recording, state)), gains)
        filter!(node -> course.outliers[state, node] || stands_out(node), found)
        sort!(found; by=node -> -gains[node])
        course.outliers[state, :] .= false
        course.outliers[state, first(found, floor(Int, MOST_OUTLYING_SHARE * recording.counts[state]))] .= true
    end
end
