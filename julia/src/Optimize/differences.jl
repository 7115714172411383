# Templates and a user's own types have no derivatives, so these take differences.

"Some rows, the numbers in their targets, and the root of each number's share of the weight."
struct Targets
    scorer::Scorer
    floats::Vector{Float64}
    root_weights::Vector{Float64}
end

function Targets(@nospecialize(scorer::Scorer), total_weight::Float64=scorer.total_weight::Float64)
    floats = append_floats!(Float64[], scorer.data.y)::Vector{Float64}
    weights = scorer.data.weights::Union{Nothing,Vector{Float64}}
    root_weights = fill(sqrt(1 / total_weight), length(floats))
    if weights !== nothing && length(floats) % length(weights) == 0
        per_row = length(floats) ÷ length(weights)
        root_weights .*= [sqrt(weights[cld(i, per_row)]) for i in eachindex(floats)]
    end
    return Targets(scorer, floats, root_weights)
end

"The rows of `data` in blocks, so that a Jacobian's memory does not grow with the table."
function target_blocks(problem::Problem, @nospecialize(data::Dataset))
    rows, total = row_count(data)::Int, total_weight(data)::Float64
    rows <= MOST_ROWS_AT_ONCE && return [Targets(Scorer(problem, data))]
    parts = shared(problem, (:blocks, objectid(data))) do
        Dataset[subset(data, collect(range)) for range in Iterators.partition(1:rows, MOST_ROWS_AT_ONCE)]
    end::Vector{Dataset}
    return Targets[Targets(Scorer(problem, part), total) for part in parts]
end

"The squared distance of a tree's predictions from the targets, number by number. The user's loss may be another."
mutable struct DifferenceFit <: LeastSquares
    const job::Job
    const blocks::Vector{Targets}
    const coordinates::Coordinates
    const loss::SumOfSquares
    "Central differences cost twice as much, and are precise enough for standard errors."
    const central::Bool
    const equations::NormalEquations
    const held::BitVector
    const trial::Vector{Float64}
    "The last point at which the last block was evaluated, and its predictions there."
    last::Union{Nothing,NTuple{2,Vector{Float64}}}
end

function DifferenceFit(
    job::Job, blocks::Vector{Targets}, coordinates::Coordinates;
    @nospecialize(loss = loss_of(job.problem.criterion)), central::Bool=false,
)
    squares = loss isa RelativeLoss ? loss : SquaredError()
    return DifferenceFit(job, blocks, coordinates, squares, central, NormalEquations(), falses(0), [], nothing)
end

row_count(fit::DifferenceFit) = sum(targets -> count(>(0), targets.root_weights), fit.blocks)
is_sum_of_squares(::DifferenceFit) = true
spend!(fit::DifferenceFit, work::Real) = spend!(fit.job, work)

function floor_of(fit::DifferenceFit)
    squares = sum(targets -> sum(abs2, targets.floats .* targets.root_weights), fit.blocks)
    rounding = rounding_error(fit.blocks[1].scorer.data.y)::Float64
    return Floor(0.0, rounding^2 * (fit.loss isa RelativeLoss ? 1.0 : squares), true)
end

"The numbers in the predictions, or `nothing` if they are invalid or not as many as in the targets."
function predicted_floats!(fit::DifferenceFit, targets::Targets, point::Vector{Float64})
    (; job, coordinates), count = fit, length(targets.floats)
    tree = is_cut_short(job) ? nothing : tree_at(coordinates, point)
    tree === nothing && return nothing
    spend!(job, prediction_work(job.problem, tree, row_count(targets.scorer.data)::Int) + flattening_work(count), 1)
    values = guarded(() -> predictions(targets.scorer, tree), coordinates.language, "loss")
    values === nothing && return nothing
    floats = append_floats!(sizehint!(Float64[], count), values)::Vector{Float64}
    return length(floats) == count && isfinite(sum(abs2, floats)) ? floats : nothing
end

flattening_work(floats::Int) = 1500 + 3floats

function each_block(f::F, fit::DifferenceFit, point::Vector{Float64}; slopes::Bool) where {F}
    for targets in fit.blocks
        is_known = length(fit.blocks) == 1 && fit.last !== nothing && fit.last[1] == point
        values = is_known ? fit.last[2] : predicted_floats!(fit, targets, point)
        values === nothing && return false
        fit.last = (copy(point), values)
        residuals, scales = residuals_and_scales(fit.loss, values, targets)::NTuple{2,Vector{Float64}}
        wanted = 1:(slopes * length(point))
        columns = Slice{Float64}[Slice(slopes_in!(fit, targets, point, values, j) .*= scales, 0) for j in wanted]
        f(Block(length(values), Slice(values, 0), Slice(scales, 0), Slice(residuals, 0), columns))
    end
    return true
end

function residuals_and_scales(::SquaredError, values::Vector{Float64}, targets::Targets)
    return (targets.floats .- values) .* targets.root_weights, targets.root_weights
end

function residuals_and_scales(loss::RelativeLoss, values::Vector{Float64}, targets::Targets)
    pairs = residual_and_slope.(Ref(loss), values, targets.floats)
    return first.(pairs) .* targets.root_weights, last.(pairs) .* targets.root_weights
end

function slopes_in!(fit::DifferenceFit, targets::Targets, point::Vector{Float64}, values::Vector{Float64}, j::Int)
    is_held(fit, j) && return zero(values)
    at(moved) = predicted_floats!(fit, targets, moved)
    return slopes_by_differences(at, fit.coordinates.language, point, values, j, fit.central)
end

function loss_at!(fit::DifferenceFit, point::Vector{Float64})
    total = Ref(0.0)
    is_valid = each_block(fit, point; slopes=false) do block
        total[] += inner_product(block.residuals, block.residuals, block.rows)
    end
    return is_valid && isfinite(total[]) ? total[] : Inf
end

"The step of a difference, as a share of the constant, that balances rounding and curvature."
function difference_step(language::Language, central::Bool)
    return has_narrow_floats(language.domain.type) ? (central ? 5e-3 : 3e-4) : (central ? 6e-6 : 1e-7)
end

"The size that is assumed of a constant too small to be felt, such as an offset near zero."
const LEAST_FELT_SIZE = 1e-2

"The slopes in constant `j` of the vector `f`, which is `value` at `point`. They are 0 where it has none."
function slopes_by_differences(
    f::F, language::Language, point::Vector{Float64}, value::Vector{Float64}, j::Int, central::Bool
) where {F}
    share, x = difference_step(language, central), point[j]
    at(shift) = f(setindex!(copy(point), x + shift, j))
    for size in (abs(x), LEAST_FELT_SIZE)
        step = share * size
        above = step > 0 ? at(step) : value
        below = central && step > 0 ? at(-step) : value
        (above === nothing || below === nothing) && break
        change = above - below
        all(isfinite, change) || break
        # The step is a root of the rounding: the square root, or for a central difference the cube root.
        is_felt = sum(abs, change) > 100share^(2 + central) * sum(abs, value)
        (is_felt || size >= LEAST_FELT_SIZE) && return change ./= step * (1 + central)
    end
    return zero(value)
end

"The tree with its predictions brought near the targets. The user's loss has yet to judge the result."
function least_squares(job::Job, targets::Targets, tree::Tree; iterations::Int, tolerance::Float64)
    coordinates = Coordinates(job.problem.language, tree)
    point = copy(coordinates.origin)
    isempty(point) || levenberg_marquardt!(DifferenceFit(job, [targets], coordinates), point; iterations, tolerance)
    return something(tree_at(coordinates, point), tree)
end
