# A tree whose constants vary by level is a nonlinear mixed model (Lindstrom and Bates, 1990): each level's offset is
# drawn from a normal distribution, so that a level with few rows borrows from the rest.

"The codes that the rows of a sample have in one categorical column, and each row's place among them."
struct Grouping
    codes::Vector{Int}
    places::Vector{Int32}
end

function Grouping(problem::Problem, sample::Sample, column::Int)
    return shared(problem, (:grouping, sample, column)) do
        cells, places = Int.(sample.data.columns[column]), zeros(Int32, problem.rules.levels[column])
        places[cells] .= 1
        codes = findall(>(0), places)
        places[codes] = eachindex(codes)
        Grouping(codes, places[cells])
    end::Grouping
end

"The offsets of one constant, which is the tape's free constant number `constant`."
mutable struct Effect
    const constant::Int
    const column::Int
    const grouping::Grouping
    "Where they stand in the point."
    const range::StepRange{Int,Int}
    spread::Float64
    "What the square of an offset adds to the loss."
    penalty::Float64
end

"""
The penalized system of a tree's offsets and constants. A point holds, for each level of the column with the most, the
offsets of the first `width` effects; then those of the others; and then the constants.
"""
mutable struct LevelFit <: LeastSquares
    const problem::Problem
    const tree::Tree
    const fitter::Fitter
    const effects::Vector{Effect}
    const width::Int
    const constants::UnitRange{Int}
    const equations::ArrowEquations
    "Of the constants alone."
    const held::BitVector
    const trial::Vector{Float64}
    "The loss with no penalty, at the last point that was tried."
    loss::Float64
end

"The levels of a second column are solved for all together, so there may be only so many."
const MOST_CROSSED_LEVELS = 300

"Call `f(fit, point)` for a tree on rows that the problem keeps hold of; or give `nothing`, if too many levels cross."
function with_level_fit(@nospecialize(f), job::Job, tree::Tree, @nospecialize(data::Dataset))
    return with_level_fit(f, job, tree, kept_sample(job.problem, data, job.problem.criterion.loss))
end

function with_level_fit(@nospecialize(f), job::Job, tree::Tree, sample::Sample)
    (; problem), nodes = job, tree[constant_places(tree)]
    grouping(j::Int) = Grouping(problem, sample, level_column(nodes[j]))
    varying = sort!(findall(is_by_level, nodes); by=j -> (-length(grouping(j).codes), level_column(nodes[j])))
    width = count(j -> level_column(nodes[j]) == level_column(nodes[varying[1]]), varying)
    blocks = width == 0 ? 0 : length(grouping(varying[1]).codes)
    effects, point = Effect[], zeros(width * blocks)
    for (place, j) in enumerate(varying)
        c, (; codes) = nodes[j].value::ByLevel, grouping(j)
        start, stride = place <= width ? (place, width) : (length(point) + 1, 1)
        push!(effects, Effect(j, c.column, grouping(j), range(start; step=stride, length=length(codes)), c.spread, 0.0))
        place <= width || resize!(point, length(point) + length(codes))
        point[effects[end].range] = [get(c.offsets, code, 0.0) for code in codes]
    end
    crossed = length(point) - width * blocks
    crossed <= MOST_CROSSED_LEVELS || return nothing
    return with_fitter(problem, sample) do fitter
        values, equations = load!(fitter, as_parameters(tree)), ArrowEquations(width, blocks, crossed + length(nodes))
        held, constants = needless(fitter, values, tree), length(point) .+ (1:length(nodes))
        fit = LevelFit(problem, tree, fitter, effects, width, constants, equations, held, [], Inf)
        result = f(fit, append!(point, values))
        spend!(job, fitter)
        return result
    end
end

"Whether a number is part of the form, and not one that a few rows or a guess made round."
function is_structural(language::Language, tree::Tree, i::Int)
    return is_round(tree[i]) && (abs(real_value(tree[i])) == 1 || is_exponent(language, tree, i))
end

"A constant adds nothing if others can mimic all but this share of its squared effect."
const LEAST_OWN_SHARE = 1e-11

"The constants that are part of the form, or only set a scale or an origin, as one of `a[site] * b[lab]` does."
function needless(fitter::Fitter, values::Vector{Float64}, tree::Tree)
    held = copy!(fitter.held, BitVector(is_structural(fitter.tape.language, tree, i) for i in constant_places(tree)))
    (isempty(values) || !linearize!(fitter, values)) && return copy(held)
    (; gram, factor), kept = fitter.equations, Int[]
    for j in sort!(findall(!, held); by=j -> is_round(values[j]))
        push!(kept, j)
        for (b, m) in enumerate(kept), a in 1:b
            factor[a, b] = gram[minmax(kept[a], m)...] - (a == b) * (m == j) * LEAST_OWN_SHARE
        end
        cholesky!(factor, length(kept)) || (held[pop!(kept)] = true)
    end
    return copy(held)
end

row_count(fit::LevelFit) = row_count(fit.fitter)
floor_of(fit::LevelFit) = floor_of(fit.fitter)
is_sum_of_squares(fit::LevelFit) = is_sum_of_squares(fit.fitter)
spend!(fit::LevelFit, work::Real) = spend!(fit.fitter, work)

function evaluate_at!(fit::LevelFit, point::Vector{Float64}, offset::Int)
    (; tape) = fit.fitter
    offset == tape.offset || seek!(tape, offset)
    foreach((i, j) -> fill_rows!(tape.values[i], point[j], tape.rows), tape.free, fit.constants)
    for (; constant, grouping, range) in fit.effects
        values, places = tape.values[tape.free[constant]], Slice(grouping.places, offset)
        @inbounds for row in 1:(tape.rows)
            values[row] += point[range[places[row]]]
        end
    end
    spend!(fit, tape.rows * length(fit.effects) / 2)
    fit.fitter.is_current = false
    return recompute!(tape)
end

squared_offsets(effect::Effect, point::Vector{Float64}) = sum(i -> point[i]^2, effect.range)

function total_penalty(fit::LevelFit, point::Vector{Float64})
    return sum(effect -> effect.penalty * squared_offsets(effect, point), fit.effects; init=0.0)
end

function loss_at!(fit::LevelFit, point::Vector{Float64})
    fit.loss = 0.0
    fit.fitter.evaluations += 1
    for offset in block_offsets(fit.fitter)
        evaluate_at!(fit, point, offset)
        fit.loss += loss_in_hand(fit.fitter)
    end
    return isfinite(fit.loss) ? fit.loss + total_penalty(fit, point) : Inf
end

function linearize!(fit::LevelFit, point::Vector{Float64})
    (; fitter, effects, width, equations), (; tape), offset = fit, fit.fitter, border_offset(fit.equations)
    crossed = effects[(width + 1):end]
    own, places = zeros(width), [zeros(Int, length(crossed)); fit.constants .- offset]
    shared = zeros(length(places))
    fill!(clear!(equations).penalties, 0.0)
    for start in block_offsets(fitter)
        evaluate_at!(fit, point, start)
        seed_adjoints!(fitter) || return false
        backward!(tape)
        (; columns) = block_of(fitter, eachindex(tape.free))
        @inbounds for row in 1:(tape.rows)
            for j in 1:width
                own[j] = columns[effects[j].constant][row]
            end
            for (j, (; constant, grouping, range)) in enumerate(crossed)
                places[j], shared[j] = range[grouping.places[start + row]] - offset, columns[constant][row]
            end
            for j in eachindex(columns)
                shared[length(crossed) + j] = fit.held[j] ? 0.0 : columns[j][row]
            end
            block = width == 0 ? 0 : Int(effects[1].grouping.places[start + row])
            add_row!(equations, block, own, places, shared, fitter.residuals[row])
        end
        spend!(fit, tape.rows * (4 + (width + length(places))^2 / 4))
    end
    foreach(effect -> penalize!(fit, effect, point, effect.penalty), effects)
    return isfinite(sum(equations.blocks) + sum(equations.border) + equations.unexplained)
end

"Give an effect a new penalty, in the equations too."
function penalize!(fit::LevelFit, effect::Effect, point::Vector{Float64}, penalty::Float64)
    (; equations), effect.penalty = fit, penalty
    for i in effect.range
        change, equations.penalties[i] = penalty - equations.penalties[i], penalty
        equations.gradient[i] -= change * point[i]
        equations.unexplained += change * point[i]^2
    end
    return nothing
end

"The fit's tree at a point."
function tree_at(fit::LevelFit, point::Vector{Float64})
    (; tree, problem), places = fit, constant_places(fit.tree)
    nodes = Node[with_real(problem.language, tree[i], point[j]) for (i, j) in zip(places, fit.constants)]
    for (; constant, column, grouping, range, spread) in fit.effects
        offsets = setindex!(zeros(grouping.codes[end]), point[range], grouping.codes)
        nodes[constant] = with_value(nodes[constant], ByLevel(column, point[fit.constants[constant]], spread, offsets))
    end
    return with_constants(tree, nodes)
end
