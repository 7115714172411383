# The course from which every fit starts: a smoothing spline for each state, which knows nothing of any system.

"A spline is the course of a state whose third derivative is all disturbance."
const SPLINE_ORDER = 3

"A fit starts with at least this noise, as a share of the spread, and with a disturbance of this share of its noise."
const STARTING_NOISE, STARTING_DISTURBANCE = 1e-3, 0.1

"The most noise of a course that is not smoothed, as a share of the states."
const UNSMOOTHED_NOISE = 0.1

function smoothed_course(language::Language, recording::Recording, noise::NoisePrior)
    states, nodes = state_count(recording), node_count(recording)
    course = Course(zeros(dimension(recording), nodes), zeros(length(VARIANCES), states), falses(states, nodes))
    for state in 1:states
        spline = spline_course(language, lone_state(recording, state, SPLINE_ORDER), noise)
        course.path[state:states:end, :] = spline.path[1:(recording.order), :]
        course.outliers[state, :] = spline.outliers[1, :]
        least = STARTING_NOISE^2 .* noise_units(recording, state, noise)
        course.variances[NOISES, state] = max.(spline.variances[NOISES], least)
        loosen!(course, recording, state, STARTING_DISTURBANCE)
    end
    return course
end

"The even and the relative variance of noise that is as large as the state's spread, or 0 for a kind that is ruled out."
function noise_units(recording::Recording, state::Int, noise::NoisePrior)
    recording.known_variances === nothing || return [1.0, 0.0]
    spread = recording.spreads[state]
    square = sum(abs2, filter(!isnan, recording.values[state, :])) / recording.counts[state]
    return spread^2 .* [noise.relative == ALWAYS ? LEAST_NOISE^2 : 1.0, (noise.relative != NEVER) / (square + spread^2)]
end

function spline_course(language::Language, lone::Recording, noise::NoisePrior)
    nodes, known = node_count(lone), findall(!isnan, vec(lone.values))
    path = zeros(lone.order, nodes)
    path[1, :] = [lone.values[known[max(searchsortedlast(known, node), 1)]] for node in 1:nodes]
    units = noise_units(lone, 1, noise)
    noises, bends = lone.known_variances === nothing ? (0.01units, 1e-4units) : (units, [1e-4lone.spreads[1]^2, 0.0])
    start = Course(path, reshape([noises; bends ./ usual_step(lone)^(2lone.order - 1)], :, 1), falses(1, nodes))
    shooting = Shooting(language, lone, noise.robust != NEVER)
    fit = descend!(shooting, [constant(0.0)], start, Effort(; rounds=30, tolerance=0.2 + 1e-3nodes), Inf)
    return fit === nothing ? start : fit.course
end

"The course through the values themselves, with little noise. A spline takes what it cannot resolve for errors."
function unsmoothed(recording::Recording, smoothed::Course)
    course, (; values, feet) = copy(smoothed), recording
    for state in 1:state_count(recording)
        known = findall(!isnan, values[state, :])
        course.outliers[state, :] .= false
        course.path[state, known] = values[state, known]
        recording.known_variances === nothing || continue
        most = UNSMOOTHED_NOISE^2 .* [min(recording.spreads[state], 10feet[state])^2, 1.0]
        course.variances[NOISES, state] = min.(course.variances[NOISES, state], most)
        course.variances[DISTURBANCES, state] .= 0.0
        loosen!(course, recording, state, 1.0)
    end
    return course
end
