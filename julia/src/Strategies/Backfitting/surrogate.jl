# A least-squares problem for one tree of a candidate, whose answers are likely to suit the true loss.

"The trees of a candidate that have a surrogate: none, unless predictions should be near the targets."
function open_holes(problem::Problem)
    return shared(problem, :open_holes) do
        (; criterion, language, inputs) = problem
        is_real(language.domain) && problem.tune_constants && has_arithmetic(language) || return Int[]
        has_targets(problem) || (criterion isa Composite && criterion.loss isa SquaredError) || return Int[]
        is_template(problem) || return is_one_tree(problem) ? [1] : Int[]
        unit = one(language.domain.type)
        simplest = [fill(constant(unit), length(inputs)); fill(parameter(unit), problem.parameters)]
        data = leading_data(problem, FITTING_ROWS)
        is_open(hole) = inputs[hole] > 0 && substituted(problem, simplest, data, hole) !== nothing
        return filter(is_open, eachindex(inputs))
    end::Vector{Int}
end

function substituted(problem::Problem, tree::Tree, data::Dataset, hole::Int, filling=nothing)
    return guarded(() -> problem.substitute_part(tree, data, hole, filling), problem.language, "loss")
end

"The problem of finding the best tree for `hole` while the rest of `base` stays, or `nothing`."
function surrogate(problem::Problem, base::Tree, hole::Int)
    data = leading_data(problem, FITTING_ROWS)
    is_template(problem) || return shared(() -> regression_on(problem, data), problem, :surrogate)::Problem
    loss = something(loss_of(problem.criterion), SquaredError())
    wanted = wanted_of_hole(problem, base, as_least_squares(loss, data), hole)
    return wanted === nothing ? nothing : regression_on(problem, wanted)
end

function regression_on(problem::Problem, data::Dataset)
    return Problem(surrogate_language(problem), data; problem.rules, problem.tuning, effort=1 / DEFAULT_ISLANDS)
end

"""
The hole's arguments, and the values of it that would make each row right. Rows are weighted by the
square of the template's slope there, so that errors in the hole count as they do in the prediction.
"""
function wanted_of_hole(problem::Problem, base::Tree, data::Dataset{T}, hole::Int) where {T<:Hardware}
    start = substituted(problem, base, data, hole)
    (start === nothing || start.predictions === nothing) && return nothing
    function errors_at(values::Vector{T})
        outcome = substituted(problem, base, data, hole, values)
        (outcome === nothing || outcome.predictions === nothing) && return nothing
        return outcome.predictions::Vector{T} - data.y
    end
    solution = solve_rows(errors_at, start.values::Vector{T}, start.predictions::Vector{T} - data.y)
    solution === nothing && return nothing
    values, slopes = solution
    usable = isfinite.(values) .& isfinite.(slopes)
    steepest = maximum(abs, slopes[usable]; init=zero(T))
    steepest > 0 || return nothing
    weights = Float64.(ifelse.(usable, slopes ./ steepest, 0)) .^ 2 .* something(data.weights, 1.0)
    return Dataset{T}(start.arguments, ifelse.(usable, values, zero(T)), weights, nothing)
end

const NEWTON_STEPS = 24

"""
Newton's method on each row's own value, all rows at once. Gives the roots and the slopes at them. A
row with no root gets that of its tangent, which is far away and so has a slope that hardly counts.
"""
function solve_rows(errors_at::F, values::Vector{T}, errors::Vector{T}) where {F,T}
    damping, step = ones(T, length(values)), 0
    while true
        sizes = abs.(values) .+ sum(abs, values) / 100length(values) .+ all(iszero, values)
        nudges = sqrt(eps(T)) .* copysign.(sizes, values)
        nudged = errors_at(values + nudges)
        nudged === nothing && return nothing
        slopes = (nudged - errors) ./ nudges
        moves = -errors ./ slopes
        step += 1
        is_done = step > NEWTON_STEPS || !any(abs.(moves .* damping) .> abs.(nudges))
        is_done && return values + moves, slopes
        trial = values + ifelse.(isnan.(moves), 0, damping .* clamp.(moves, -8sizes, 8sizes))
        tried = errors_at(trial)
        if tried === nothing
            # One row outside the template's domain spoils them all, and that is most often a change of sign.
            trial = ifelse.(trial .* values .> 0, trial, values ./ 8)
            tried = something(errors_at(trial), errors)
        end
        gains = abs.(tried) .< abs.(errors)
        values, errors = ifelse.(gains, trial, values), ifelse.(gains, tried, errors)
        damping = ifelse.(gains, min.(2damping, 1), damping ./ 4)
    end
end
