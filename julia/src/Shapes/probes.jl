# Requirements at single points: to refute a tree quickly, and for the search to feel.

"A requirement at one point. A slope is taken between that and a point one `step` along."
struct Probe
    requirement::Requirement
    point::Vector{Float64}
    step::Float64
    "The length that puts a slope in the targets' units: about the column's standard deviation. 1 for a value."
    reach::Float64
    "The breach that rounding may cause."
    allowance::Float64
end

function Probe(problem::Problem, requirement::Requirement, given::Vector{Float64})
    stored(number) = is_single(problem) ? Float64(Float32(number)) : number
    (; column, box), point = requirement, stored.(given)
    allowance = is_known_point(requirement) ? tolerance(problem, requirement) : 0.0
    column == 0 && return Probe(requirement, point, 0.0, 1.0, allowance)
    x, (low, high) = point[column], box[column]
    width = spans_decades((low, high)) ? abs(x * log(high / low)) : high - low
    step = stored(x + copysign((is_single(problem) ? 1e-3 : 1e-5) * width, along((low, high), 0.5) - x)) - x
    step == 0 && return Probe(requirement, point, 0.0, 0.0, 0.0)
    rounding = 4rounding_error(problem.language.domain.type)::Float64 * target_scale(problem)
    return Probe(requirement, point, step, width / 4, rounding * width / abs(step))
end

"The columns of a table with two rows for each probe."
function columns_at(probes::Vector{Probe})
    coordinate(probe, j, steps) = probe.point[j] + steps * probe.step * (j == probe.requirement.column)
    return [Float64[coordinate(p, j, steps) for p in probes for steps in 0:1] for j in eachindex(probes[1].point)]
end

"The value or the slope at probe `i`, from the values on those rows."
reading(probe::Probe, values, i::Int) = probe.step == 0 ? values[2i - 1] : (values[2i] - values[2i - 1]) / probe.step

"How far a reading is outside the limits, in the targets' units. It is negative inside them."
breach(probe::Probe, read::Float64) = probe.reach * max(probe.requirement.low - read, read - probe.requirement.high)

"The breach at each probe by a tree as `predict` computes it; NaN where it has no value."
function breaches(problem::Problem, tree::Tree, probes::Vector{Probe}, columns=columns_at(probes))
    X = convert(Matrix{problem.language.domain.type}, reduce(hcat, columns))
    values = as_floats(first(evaluate(problem.language, tree, X)))
    return Float64[breach(probe, reading(probe, values, i)) for (i, probe) in enumerate(probes)]
end

const PROBES_OF_A_BOX = 24

"The two opposite corners, and points of which each coordinate is at an end ever less often."
function probe_points(box::Box)
    rng, count = Xoshiro(0), PROBES_OF_A_BOX - 2
    strata = [randperm(rng, count) for _ in box]
    is_at_end(i) = length(box) > 1 && rand(rng) > 2i / count - 0.25
    inner(i, j) = is_at_end(i) ? box[j][rand(rng, 1:2)] : along(box[j], (strata[j][i] - 0.5) / count)
    return unique!([[first.(box), last.(box)]; [Float64[inner(i, j) for j in eachindex(box)] for i in 1:count]])
end

"The problem's standing probes, and their `columns_at`."
function standing_probes(shape::KnownShape, problem::Problem)
    return shared(problem, :probes) do
        probes = Probe[Probe(problem, r, point) for r in shape.requirements for point in probe_points(r.box)]
        probes, columns_at(probes)
    end::Tuple{Vector{Probe},Vector{Vector{Float64}}}
end

"The probes at which a tree breaks the shape or could not be proved to keep it. None means that it is proved."
function doubts(shape::KnownShape, problem::Problem, tree::Tree, job::Union{Nothing,Job}=nothing)
    probes, columns = standing_probes(shape, problem)
    sizes = breaches(problem, tree, probes, columns)
    broken = Probe[probe for (probe, size) in zip(probes, sizes) if !(size <= probe.allowance)]
    for requirement in shape.requirements
        isempty(broken) || break
        point = doubtful_point(problem, job, tree, requirement, shape.bodies)
        point === nothing || push!(broken, Probe(problem, requirement, point))
    end
    return broken
end

keeps_shape(shape::KnownShape, problem::Problem, tree::Tree) = isempty(doubts(shape, problem, tree))

"The columns with each zero moved just off it, since the search fits a power as `exp(p * log(x))`."
off_zero(problem::Problem, columns::Vector{Vector{Float64}}) =
    [replace(column, 0.0 => 1e-9maximum(abs, rows)) for (column, rows) in zip(columns, problem.ranking_data.columns)]

"A formula that breaks the shape may still be a step toward one that keeps it, so its loss is at most doubled."
function shaped_loss(shape::KnownShape, problem::Problem, tree::Tree, constants::Vector{Float64}, loss::Float64)
    (probes, columns), total = standing_probes(shape, problem), Ref(0.0)
    make() = Tape(problem.language, off_zero(problem, columns), 2length(probes))
    borrowing(make, Tape, problem.memo, :probes) do tape
        load!(tape, tree)
        values = forward!(tape, constants)
        for (i, probe) in enumerate(probes)
            total[] += max(breach(probe, reading(probe, values, i)) - probe.allowance, 0.0)^2 / PROBES_OF_A_BOX
        end
    end
    return loss + (total[] < loss ? total[] : loss)
end
