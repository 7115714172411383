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

"Whether the value at node `i` must pass through zero between two rows. A square can, and keep its sign."
function crosses_zero(tape::Tape, i::Int)
    (; code) = tape.instructions[i]
    code in (code"*", code"/") && return crosses_zero(tape, left_argument(tape, i)) || crosses_zero(tape, i - 1)
    code == code"^" && return crosses_zero(tape, left_argument(tape, i))
    keeps_zeros = code in (code"abs", code"neg") || (code != 0 && operator_at(tape, i).properties.units == POWER_OF)
    return keeps_zeros ? crosses_zero(tape, i - 1) : changes_sign(tape.values[i], tape.rows)
end

"Whether the evaluated tree passes through a pole between two of its rows."
function crosses_pole(tape::Tape)
    return any(eachindex(tape.instructions)) do i
        tape.instructions[i].code == 0 && return false
        (; code, properties), last = operator_at(tape, i), tape.values[i - 1]
        properties.divides && return crosses_zero(tape, i - 1)
        code == code"^" && return last[1] < 0 && crosses_zero(tape, left_argument(tape, i))
        return properties.branch !== nothing && changes_branch(properties.branch, last, tape.rows)::Bool
    end
end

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
        columns = map(data.columns) do x
            is_category = length(unique(x[from])) <= min(MOST_CATEGORIES, rows ÷ 3)
            is_index = problem.parameters > 0 && all(isinteger, x)
            eltype(x)[x[from]; x[from] .+ !(is_category || is_index) .* shares .* (x[to] .- x[from])]
        end
        typeof(data)(columns, data.y[[from; from]], nothing, nothing)
    end::Dataset
end

"Between the rows, a value this many times their range away from them has shot off."
const SHOOTING_RANGES = 3

function shoots_off(values::Vector{Float64}, targets::Vector{Float64})
    low, high = extrema(view(values, 1:(length(values) ÷ 2)))
    reach = SHOOTING_RANGES * max(high - low, maximum(targets) - minimum(targets))
    return !all(value -> low - reach <= value <= high + reach, values)
end

"Whether a real tree crosses a pole, is invalid or shoots off somewhere between the data's rows."
function has_pole(problem::Problem, tree::Tree)
    probes = rows_and_midpoints(problem)
    if !(problem.criterion isa Regression)
        values = guarded(() -> predictions(Scorer(problem, probes), tree), problem.language, "loss")
        return values === nothing || shoots_off(Vector{Float64}(values), Vector{Float64}(probes.y))
    end
    return with_fitter(problem, kept_sample(problem, probes, SquaredError())) do fitter
        (; tape, sample) = fitter
        isfinite(plain_loss!(fitter, load!(fitter, tree))) && !crosses_pole(tape) || return true
        return shoots_off([root_values(tape)[i] for i in 1:(tape.rows)], sample.data.y)
    end
end
