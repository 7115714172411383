"How much worse than its loss an equation ranks when it has a pole between rows."
const POLE_PENALTY = 1.5

function changes_sign(values::Slice, rows::Int)
    negatives = 0
    @simd for i in 1:rows
        negatives += values[i] < 0
    end
    return 0 < negatives < rows
end

left_argument(tape::Tape, i::Int) = tape.instructions[i - 1].sibling

"The node that changes sign between two rows and so takes node `i` through zero, or 0. A square keeps its own sign."
function zero_crossing(tape::Tape, i::Int)::Int
    (; code) = tape.instructions[i]
    code in (code"*", code"/") && return max(zero_crossing(tape, left_argument(tape, i)), zero_crossing(tape, i - 1))
    code == code"^" && return zero_crossing(tape, left_argument(tape, i))
    keeps_zeros = code in (code"abs", code"neg") || (code != 0 && operator_at(tape, i).properties.units == POWER_OF)
    return keeps_zeros ? zero_crossing(tape, i - 1) : i * changes_sign(tape.values[i], tape.rows)
end

"The node at whose zero node `i` has a pole between two rows; -1 for a pole of another kind; or 0."
function pole_at(tape::Tape, i::Int)
    tape.instructions[i].code == 0 && return 0
    (; code, properties), last = operator_at(tape, i), tape.values[i - 1]
    properties.divides && return zero_crossing(tape, i - 1)
    code == code"^" && return last[1] < 0 ? zero_crossing(tape, left_argument(tape, i)) : 0
    return -(properties.branch !== nothing && changes_branch(properties.branch, last, tape.rows)::Bool)
end

"Whether the evaluated tree passes through a pole between two of its rows."
crosses_pole(tape::Tape) = any(i -> pole_at(tape, i) != 0, eachindex(tape.instructions))

changes_branch(branch::F, values::Slice, rows::Int) where {F} = any(i -> branch(values[i]) != branch(values[1]), 2:rows)

const PROBED_ROWS = 192
"A column of no more different values holds categories, between which nothing lies."
const MOST_CATEGORIES = 10

"""
Some of the ranking rows, then as many points on the lines from them to other rows. Corners of the
bounding box would raise false alarms: `v < c` may hold in every row though the ranges overlap.
"""
function rows_and_midpoints(problem::Problem)
    return shared(problem, :midpoints) do
        rng, data = Xoshiro(2), problem.ranking_data
        rows = row_count(data)::Int
        from = union(extreme_rows(data)::Vector{Int}, random_rows(rng, rows, PROBED_ROWS))
        from = [from; rand(rng, from, max(0, PROBED_ROWS - length(from)))]
        to, shares = rand(rng, 1:rows, length(from)), rand(rng, length(from))
        columns = map(enumerate(data.columns)) do (j, x)
            is_category = is_categorical(problem.rules, j) || length(unique(x[from])) <= min(MOST_CATEGORIES, rows ÷ 3)
            is_index = problem.parameters > 0 && all(isinteger, x)
            eltype(x)[x[from]; x[from] .+ !(is_category || is_index) .* shares .* (x[to] .- x[from])]
        end
        typeof(data)(columns, data.y[[from; from]], nothing, nothing)
    end::Dataset
end

"Between the rows, a value this many times their range away from them has shot off."
const SHOOTING_RANGES = 3.0

function shoots_off(values::Vector{Float64}, targets::Vector{Float64}, ranges::Float64)
    low, high = extrema(view(values, 1:(length(values) ÷ 2)))
    reach = ranges * max(high - low, maximum(targets) - minimum(targets))
    return !all(value -> low - reach <= value <= high + reach, values)
end

median_of(values::Vector{Float64}) = partialsort(values, cld(length(values), 2))

"Targets beside a pole are at least this many times as far from the median as those away from it."
const POLE_CONTRAST = 1.5

"Whether the targets of the probed rows grow toward the zero of `divisor`, from both sides."
function targets_show_pole(divisor::Slice, targets::Vector{Float64})
    rows = unique(row -> divisor[row], 1:(length(targets) ÷ 2))
    sizes = abs.(targets .- median_of(targets[rows]))
    return all((-1, 1)) do side
        near_to_far = sort!(filter(row -> side * divisor[row] > 0, rows); by=row -> abs(divisor[row]))
        length(near_to_far) >= 3 || return false
        near, far = near_to_far[1:cld(end, 8)], near_to_far[(end ÷ 2 + 1):end]
        return median_of(sizes[near]) > POLE_CONTRAST * median_of(sizes[far])
    end
end

@enum Poles::UInt8 NO_POLE SHOWN_POLE UNSHOWN_POLE

"Whether a real tree crosses a pole, is invalid or shoots off between the data's rows, and whether the data do too."
poles_of(problem::Problem, tree::Tree) = poles_of(problem, tree, rows_and_midpoints(problem), SHOOTING_RANGES)

function poles_of(problem::Problem, tree::Tree, @nospecialize(probes::Dataset), ranges::Float64)
    if !(problem.criterion isa Regression)
        values = real_predictions(Scorer(problem, probes), tree)
        return values === nothing || shoots_off(values, as_floats(probes.y), ranges) ? UNSHOWN_POLE : NO_POLE
    end
    return with_fitter(problem, kept_sample(problem, probes, SquaredError())) do fitter
        (; tape, sample) = fitter
        isfinite(plain_loss!(fitter, load!(fitter, tree))) || return UNSHOWN_POLE
        poles = filter!(!=(0), [pole_at(tape, i) for i in eachindex(tape.instructions)])
        is_shown(node) = node > 0 && targets_show_pole(tape.values[node], sample.data.y)
        isempty(poles) || return all(is_shown, poles) ? SHOWN_POLE : UNSHOWN_POLE
        values = [root_values(tape)[i] for i in 1:(tape.rows)]
        return shoots_off(values, sample.data.y, ranges) ? UNSHOWN_POLE : NO_POLE
    end
end
