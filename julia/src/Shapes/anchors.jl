# Known points in a fit.

"The known points as a table. One that names only some columns gives several rows."
function anchor_table(shape::KnownShape, problem::Problem)
    return shared(problem, :anchors) do
        probes = filter(probe -> is_known_point(probe.requirement), first(standing_probes(shape, problem)))
        columns = [Float64[probe.point[j] for probe in probes] for j in eachindex(problem.data.columns)]
        Dataset{Float64}(columns, Float64[probe.requirement.low for probe in probes], nothing, nothing)
    end::Dataset{Float64}
end

"The anchors together weigh as much as the sample. A target of zero is left out: it would rule out logarithms."
function with_anchor_rows(shape::KnownShape, problem::Problem, @nospecialize(data::Dataset))
    anchors, y = anchor_table(shape, problem), as_floats(data.y)
    rows = findall(target -> any(>(0), target .* y), anchors.y)
    (isempty(rows) || !is_reweighable(problem.criterion.loss)) && return data
    rows = rows[1:cld(length(rows), 8):end]
    columns = [[as_floats(a); b[rows]] for (a, b) in zip(data.columns, off_zero(problem, anchors.columns))]
    weights = [something(data.weights, ones(length(y))); fill(total_weight(data) / length(rows), length(rows))]
    return typeof(data)(columns, [y; anchors.y[rows]], weights, nothing)
end

"A least-squares system with more rows than those of the `fitter` within it."
abstract type Augmented <: LeastSquares end

row_count(system::Augmented) = row_count(system.fitter)
floor_of(system::Augmented) = floor_of(system.fitter)
is_sum_of_squares(system::Augmented) = is_sum_of_squares(system.fitter)
spend!(system::Augmented, work::Real) = spend!(system.fitter, work)

"A fitter of the same tree to other rows, with one root of a weight for all."
function on_rows(problem::Problem, fitter::Fitter, data::Dataset{Float64}, root_weight::Float64)
    sample = Sample(data, SquaredError(), fill(root_weight, row_count(data)), 1.0, Floor(0.0, 0.0, true))
    other = Fitter(problem, sample)
    return other, load!(other, fitter.tape.tree)
end

"What it costs to move all predictions by 1, which is 1 under the squared error."
function stiffness(fitter::Fitter, point::Vector{Float64})
    total = Ref(0.0)
    each_block(block -> total[] += sum(i -> block.root_weights[i]^2, 1:(block.rows)), fitter, point; slopes=false)
    return total[]
end

"""
A fit that stays on the known points. Heavy rows keep each step along them, and Newton's method then takes the step
back onto them (Rosen, 1961). A weight alone would have to be too great for the normal equations.
"""
struct Anchored <: Augmented
    fitter::Fitter
    anchors::Fitter
    "The most that the loss of `anchors` may be."
    allowed::Float64
    equations::NormalEquations
    trial::Vector{Float64}
    held::BitVector
end

"The weight of the anchors in a step, against that of all the data."
const ANCHOR_WEIGHT = 1e6

function with_anchors(@nospecialize(f), shape::KnownShape, job::Job, fitter::Fitter)
    (; problem), table = job, anchor_table(shape, job.problem)
    row_count(table) > 0 || return f(fitter)
    anchors, point = on_rows(problem, fitter, table, 1.0)
    isfinite(plain_loss!(anchors, point)) || return f(fitter)
    # Where the form alone decides, as that of `a * x` does at 0, the plain fit is the quicker.
    linearize!(anchors, point) && any(>(0), anchors.equations.scales) && linearize!(fitter, point) || return f(fitter)
    weight = ANCHOR_WEIGHT * stiffness(fitter, point)
    fill!(anchors.sample.root_weights, sqrt(weight / row_count(table)))
    miss = minimum(tolerance(problem, r) for r in shape.requirements if is_known_point(r)) / 4
    result = f(Anchored(fitter, anchors, weight * miss^2, NormalEquations(), [], fitter.held))
    spend!(job, anchors)
    return result
end

function each_block(f::F, system::Anchored, point::Vector{Float64}; slopes::Bool) where {F}
    return each_block(f, system.fitter, point; slopes) && each_block(f, system.anchors, point; slopes)
end

"The loss once the point is back on the anchors, by the move that the data feel least; Inf if there is none."
function loss_at!(system::Anchored, point::Vector{Float64})
    (; fitter, anchors, allowed), (; move, scales) = system, system.anchors.equations
    copy!(anchors.held, system.held)
    moved, miss = copy(point), plain_loss!(anchors, point)
    felt(j) = scales[j] == 0 ? 0.0 : min(scales[j] / fitter.equations.scales[j], 1e6)^2
    for _ in 1:20
        miss > 1e-4allowed && linearize!(anchors, moved) && solve!(j -> 1e-14 + 1e-3felt(j), anchors.equations) || break
        halvings = findfirst(k -> plain_loss!(anchors, moved .+ move .* scales ./ 2^(k - 1)) < 0.95miss, 1:5)
        halvings === nothing && break
        miss = plain_loss!(anchors, moved .+= move .* scales ./ 2^(halvings - 1))
    end
    fitter.evaluations += 1
    return miss <= allowed ? plain_loss!(fitter, copyto!(point, moved)) : Inf
end
