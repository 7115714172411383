# What a recording says of a system's constants, and of each state's noise.

function assess(criterion::Trajectories, problem::Problem, tree::Tree, ::Bool)
    (; language), (; recording) = problem, criterion.whole
    fit = first(scored_fit(criterion, language, criterion.whole, tree))
    system = fit === nothing ? nothing : with_shooting(s -> linearized(s, fit), criterion, language, criterion.whole)
    system === nothing && return nothing
    coordinates, rows = Coordinates(language, tree), row_count(system)
    linear = linearization(system, Job(problem, Xoshiro(0)), coordinates, Inf)
    linear === nothing && return nothing
    variance = innovation_variance(recording, fit, system)
    errors = constant_errors(system, problem, coordinates, linear, nothing, variance)
    digits = supported_digits(coordinates, sqrt(variance) ./ column_lengths(linear.plain), false)
    return Assessment(rows, false, false, false, 0.0, OuterTerm[], digits, errors)
end

"""
That of a standardized innovation. It is 1 but for the values that the constants have used up, and more if the
errors are a solver's.
"""
function innovation_variance(recording::Recording, fit::Fit, system::Linearized)
    recording.known_variances === nothing || return 1.0
    freedom = row_count(system) - dimension(recording) * length(pieces_of(recording)) - length(fit.precision_costs)
    is_all_fine(recording, fit) && return max(row_count(system) / INDEPENDENT_ERRORS, 1.0)
    return loss_at!(system, system.origin) / max(freedom, 1)
end

"How one state scatters about a system's course."
struct StateNoise
    "The standard deviation of a value or, with a finite `floor`, its share of `hypot(value, floor)`."
    deviation::Float64
    floor::Float64
    "The deviation that a unit of time adds, and how many free numbers that is worth."
    disturbance::Float64
    freedom::Float64
    "Whether all that is left may be a solver's errors."
    is_fine::Bool
    "By their labels."
    outliers::Vector{Int}
end

function state_noises(problem::Problem, tree::Tree)
    criterion = problem.criterion::Trajectories
    fit = first(scored_fit(criterion, problem.language, criterion.whole, tree))
    fit === nothing && return StateNoise[]
    return [StateNoise(criterion.whole.recording, fit, state) for state in eachindex(fit.nats)]
end

"Noise is called relative if that kind accounts for most of the values."
function StateNoise(recording::Recording, fit::Fit, state::Int)
    (; course, freedoms), known = fit, findall(!isnan, recording.values[state, :])
    parts = [noise_at(recording, course, state, node) for node in known]
    deviation, floor = sqrt(sum(first, parts) / length(known)), Inf
    if freedoms.granted[RELATIVE_NOISE, state] > 2freedoms.granted[EVEN_NOISE, state] + 3
        even, relative = course.variances[[EVEN_NOISE, RELATIVE_NOISE], state]
        deviation, floor = sqrt(relative), sqrt(even / relative + recording.feet[state]^2)
    end
    disturbance, is_fine = sqrt(sum(last, parts) / sum(recording.steps)), fine_gain(recording, fit, state) > 0
    freedom = is_fine ? 0.0 : disturbance_freedom(freedoms, state)
    return StateNoise(deviation, floor, disturbance, freedom, is_fine, recording.labels[course.outliers[state, :]])
end

"In the units of the variables and then of time."
function constant_units(criterion::Trajectories, problem::Problem, tree::Tree)
    constants, conditions, (; order) = Vector{Float64}[], Vector{Float64}[], criterion.whole.recording
    for (state, (rules, range)) in enumerate(zip(problem.rules.parts, tree_spans(tree)))
        own = constant_units(rules.units::Units, problem.language, tree[range])
        for (list, units) in zip((constants, conditions), own), unit in units
            unit[state], unit[end] = unit[state] + unit[end], -order * unit[end]
            push!(list, unit)
        end
    end
    return constants, conditions
end
