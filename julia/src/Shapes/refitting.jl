# A fit that breaks a bound or a trend is made again with the offending points as one-sided rows, by the augmented
# Lagrangian method (Hestenes, 1969; Powell, 1969).

"A system with a row for each probe, which costs the square of its breach plus its shift, where that is positive."
struct Penalized <: Augmented
    fitter::Fitter
    inner::Union{Fitter,Anchored}
    probes::Vector{Probe}
    "The same tree on the probes' rows."
    gauge::Fitter
    shifts::Vector{Float64}
    root_weight::Float64
    equations::NormalEquations
    trial::Vector{Float64}
    held::BitVector
end

"The block of the probes' rows at a point, or `nothing` if the tree has no value at one."
function probe_block(system::Penalized, point::Vector{Float64}, slopes::Bool)
    (; probes, shifts, root_weight), count = system, length(system.probes)
    residuals, columns = zeros(count), [Slice(zeros(count), 0) for _ in 1:(slopes * length(point))]
    each_block(system.gauge, point; slopes) do block
        for (i, probe) in enumerate(probes)
            read, (; low, high) = reading(probe, block.values, i), probe.requirement
            residuals[i] = -root_weight * max(breach(probe, read) + shifts[i], 0.0)
            factor = (residuals[i] < 0) * root_weight * probe.reach * (low - read > read - high ? -1 : 1)
            foreach(j -> columns[j][i] = factor * reading(probe, block.columns[j], i), eachindex(columns))
        end
    end
    blank = Slice(zeros(count), 0)
    return all(isfinite, residuals) ? Block(count, blank, blank, Slice(residuals, 0), columns) : nothing
end

function loss_at!(system::Penalized, point::Vector{Float64})
    # A fitter would set its linear constants with no regard to the probes.
    loss = system.inner isa Fitter ? plain_loss!(system.inner, point) : loss_at!(system.inner, point)
    block = probe_block(system, point, false)
    return block === nothing ? Inf : loss + sum(abs2, block.residuals.data)
end

function each_block(f::F, system::Penalized, point::Vector{Float64}; slopes::Bool) where {F}
    block = probe_block(system, point, slopes)
    block === nothing && return false
    f(block)
    return each_block(f, system.inner, point; slopes)
end

"The weight of a probe against that of all the data, and the most rounds of fitting."
const PROBE_WEIGHT, MOST_ROUNDS = 100.0, 6

"Intervals need room, so the fit aims inside the limits: by this share of its first breach, or of the targets if less."
const MARGIN_SHARES = (0.02, 1e-3)

"""
The tree over one denominator, if only so it has a value at the probes: `1 / (1 + k / x)` has none at 0, where
`x / (x + k)` has. A formula of the user's, whose leaves are not all plain, keeps its spelling.
"""
function without_holes(shape::KnownShape, problem::Problem, tree::Tree)
    has_hole(candidate::Tree) = any(isnan, breaches(problem, candidate, standing_probes(shape, problem)...))
    is_plain = all(node -> node.kind in (VARIABLE, CALL) || (node.kind == CONSTANT && node.index == 0), tree)
    is_plain && has_hole(tree) || return tree
    ops = operator_set(problem)
    cleared = tree_of(ops, clear_fractions!(ops, formula_of(ops, tree)))
    return cleared === nothing || has_hole(cleared) ? tree : cleared::Tree
end

function within_shape(shape::KnownShape, job::Job, given::Tree, @nospecialize(data::Dataset))
    (; problem), deadline = job, with_time_to_finish(job.deadline)
    tree = without_holes(shape, problem, given)
    probes = doubts(shape, problem, tree, job)
    # The fit has been held to the known points already.
    (isempty(probes) || any(probe -> is_known_point(probe.requirement), probes)) && return tree
    first_breach = maximum(breaches(problem, tree, probes))
    first_breach > 0 || return tree
    scale, coordinates = target_scale(problem), Coordinates(problem.language, tree)
    least = 4rounding_error(problem.language.domain.type)::Float64 * scale
    margin = clamp(MARGIN_SHARES[1] * first_breach, least, MARGIN_SHARES[2] * scale)
    point, shifts, round = copy(coordinates.origin), fill(margin, length(probes)), is_round.(coordinates.origin)
    return with_system(job, coordinates, data, problem.criterion.loss) do inner
        fitter = (inner isa Fitter ? inner : inner.fitter)::Fitter
        copy!(fitter.held, immovable(job, coordinates) .| (round .& !all(round)))
        root_weight, worst = sqrt(PROBE_WEIGHT * stiffness(fitter, point)), first_breach
        for attempt in 1:MOST_ROUNDS
            rows = Dataset{Float64}(columns_at(probes), zeros(2length(probes)), nothing, nothing)
            gauge, _ = on_rows(problem, fitter, rows, 1.0)
            system = Penalized(fitter, inner, probes, gauge, shifts, root_weight, NormalEquations(), [], fitter.held)
            loss = levenberg_marquardt!(system, point; iterations=15, tolerance=1e-5, deadline)
            spend!(job, gauge)
            moved = tree_at(coordinates, point)
            isfinite(loss) && moved !== nothing || break
            found = doubts(shape, problem, moved, job)
            isempty(found) && return moved
            left, aim, new = breaches(problem, moved, probes), margin * attempt, setdiff(found, probes)
            # A form that cannot keep the shape shows it by giving no ground.
            maximum(left) <= max(0.8worst, aim) && !has_passed(deadline) || break
            shifts .= max.(shifts .+ left, 0.0) .+ aim
            append!(probes, new), append!(shifts, fill(aim, length(new)))
            worst = maximum(breaches(problem, moved, probes))
        end
        return tree
    end::Tree
end
