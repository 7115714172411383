# Optimisers for smooth losses. A user's operators have no derivatives, so these take differences.

"Append every floating-point number in a value."
append_floats!(floats::Vector{Float64}, x::AbstractFloat) = push!(floats, x)
function append_floats!(floats::Vector{Float64}, items::Array)
    for item in items
        append_floats!(floats, item)
    end
    return floats
end
function append_floats!(floats::Vector{Float64}, value)
    ismutable(value) || ntuple(i -> append_floats!(floats, getfield(value, i)), Val(nfields(value)))
    return floats
end

"Some rows, the numbers in their targets, and the root of each number's weight."
struct Targets
    scorer::Scorer
    floats::Vector{Float64}
    root_weights::Vector{Float64}
end

function Targets(@nospecialize(scorer::Scorer))
    floats = append_floats!(Float64[], scorer.data.y)::Vector{Float64}
    weights, root_weights = scorer.data.weights::Union{Nothing,Vector{Float64}}, ones(length(floats))
    if weights !== nothing && length(floats) % length(weights) == 0
        per_row = length(floats) ÷ length(weights)
        root_weights = [sqrt(weights[cld(i, per_row)]) for i in eachindex(floats)]
    end
    return Targets(scorer, floats, root_weights)
end

"A few rows to fit a child's constants on, or `nothing` if targets cannot guide them."
function guiding_targets(job::Job)
    (; problem) = job
    is_guided = is_opaque(problem.loss) ? may_compare_targets(problem) : has_predictions(problem)
    has_scalars(problem) && is_guided || return nothing
    scorer = problem.parameters == 0 ? case_scorer(job, nothing, 24) : rows_scorer(problem, leading_rows(problem, 24))
    return Targets(is_opaque(problem.loss) ? Scorer(problem.language, scorer.data, SquaredError(), true) : scorer)
end

"Most objectives that are given real targets want predictions near them."
function may_compare_targets(problem::Problem)
    is_plain = is_one_tree(problem) && problem.loss.tap === nothing
    return is_plain && ranking_rows(problem) >= FEWEST_CASES && targets_vary(problem)
end

function targets_vary(problem::Problem)
    return shared(() -> !allequal(value_hashes(problem.ranking_data.y)::Vector{UInt}), problem, :targets_vary)::Bool
end

"Predicted numbers minus the targets', or `nothing` if they are invalid or differ in number."
function residuals!(job::Job, targets::Targets, coordinates::Coordinates, point::Vector{Float64})
    (; language), (; scorer) = coordinates, targets
    tree = is_cut_short(job) ? nothing : tree_at(coordinates, point)
    tree === nothing && return nothing
    rows = row_count(scorer.data)::Int
    spend!(job, prediction_work(job.problem, tree, rows) + 1500 + 3length(targets.floats), 1)
    values = guarded(() -> predictions(scorer, tree), language, "loss")
    values === nothing && return nothing
    result = append_floats!(sizehint!(Float64[], length(targets.floats)), values)::Vector{Float64}
    length(result) == length(targets.floats) || return nothing
    @. result = (result - targets.floats) * targets.root_weights
    return isfinite(sum(abs2, result)) ? result : nothing
end

"""
The tree with its predictions brought near the targets by Levenberg–Marquardt. It stops once a step
gains less than the fraction `tolerance`. The user's loss has yet to judge the result.
"""
function least_squares(job::Job, targets::Targets, tree::Tree; iterations::Int, tolerance::Float64)
    coordinates = Coordinates(job.problem.language, tree)
    point, damping = coordinates.origin, 1e-6
    at(point) = residuals!(job, targets, coordinates, point)
    errors = isempty(point) ? nothing : at(point)
    errors === nothing && return tree
    for _ in 1:iterations
        jacobian = difference_jacobian(at, job.problem.language, point, errors)
        gram, gradient, before = jacobian' * jacobian, jacobian' * errors, sum(abs2, errors)
        spend!(job, 1000 + length(jacobian) * (1 + length(point) / 8))
        for _ in 1:4
            trial = point - damped_solution(gram, gradient, damping)
            tried = at(trial)
            if tried !== nothing && sum(abs2, tried) < before
                point, errors, damping = trial, tried, damping / 30
                break
            end
            damping = max(100damping, 1e-4)
        end
        sum(abs2, errors) < (1 - tolerance) * before || break
    end
    return something(tree_at(coordinates, point), tree)
end

"The slopes of the vector `f`, which is `value` at `point`. They are 0 where it has none."
function difference_jacobian(f::F, language::Language, point::Vector{Float64}, value::Vector{Float64}) where {F}
    jacobian = zeros(length(value), length(point))
    relative_step = has_narrow_floats(language.domain.type) ? 3e-4 : 1e-7
    for (i, x) in enumerate(point)
        step = relative_step * max(abs(x), 1e-2)
        moved = f(setindex!(copy(point), x + step, i))
        moved !== nothing && all(isfinite, moved) && (@. jacobian[:, i] = (moved - value) / step)
    end
    return jacobian
end

function damped_solution(gram::Matrix{Float64}, gradient::Vector{Float64}, damping::Float64)
    damped, floor = copy(gram), 1e-12 * maximum(gram) + floatmin(Float64)
    for i in eachindex(gradient)
        damped[i, i] += (damping + 1e-13) * gram[i, i] + damping * floor + floatmin(Float64)
    end
    return cholesky!(damped, length(gradient)) ? solve_cholesky!(copy(gradient), damped) : zero(gradient)
end

"The tree with its loss lowered by BFGS (Nocedal and Wright, Numerical Optimization, chapter 6)."
function bfgs(job::Job, tree::Tree; iterations::Int)
    coordinates = Coordinates(job.problem.language, tree)
    losses_at(x) = [loss_at!(job, coordinates, x)]
    gradient(x, value) = vec(difference_jacobian(losses_at, coordinates.language, x, [value]))
    x = coordinates.origin
    value = isempty(x) ? Inf : loss_at!(job, coordinates, x)
    isfinite(value) && !is_exact(job.problem, value) || return tree
    slope, inverse = gradient(x, value), [Float64(i == j) for i in eachindex(x), j in eachindex(x)]
    inverse *= min(1.0, (1 + maximum(abs, x)) / maximum(abs, slope))
    for _ in 1:iterations
        move, tried = -(inverse * slope), Inf
        iszero(move) && break
        for _ in 1:8
            (tried = loss_at!(job, coordinates, x + move, value)) < value && break
            move /= 5
        end
        tried < value || break
        x, gain, value = x + move, value - tried, tried
        gain > 1e-7 * abs(value) || break
        change = gradient(x, value) - slope
        slope += change
        curvature = dot(move, change)
        curvature > 0 || continue
        bent = inverse * change
        inverse += ((1 + dot(change, bent) / curvature) * move * move' - bent * move' - move * bent') / curvature
    end
    return something(tree_at(coordinates, x), tree)
end
