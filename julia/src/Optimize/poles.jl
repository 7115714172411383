function changes_sign(values::Slice, rows::Int)
    negatives = 0
    @simd for i in 1:rows
        negatives += values[i] < 0
    end
    return 0 < negatives < rows
end

"Whether the value at node `i` must pass through zero between two rows."
function crosses_zero(tape::Tape, i::Int)
    code = tape.instructions[i].code
    code in (code"square", code"cube", code"sqrt", code"abs", code"neg") && return crosses_zero(tape, i - 1)
    code in (code"*", code"/") || return changes_sign(tape.values[i], tape.rows)
    return crosses_zero(tape, tape.instructions[i - 1].sibling) || crosses_zero(tape, i - 1)
end

"Whether the evaluated tree divides by, or takes the logarithm of, something that crosses zero."
function crosses_pole(tape::Tape)
    return any(enumerate(tape.instructions)) do (i, instruction)
        instruction.code in (code"/", code"inv", code"log") && crosses_zero(tape, i - 1)
    end
end

"Some of the ranking rows, then as many points on the lines from them to other rows."
function rows_and_midpoints(problem::Problem)
    return shared(problem, :midpoints) do
        rng, data = Xoshiro(2), ranking_sample(problem).data
        from = union(extreme_rows(data), random_rows(rng, row_count(data), 192))
        from = [from; rand(rng, from, max(0, 192 - length(from)))]
        to, shares = rand(rng, 1:row_count(data), length(from)), rand(rng, length(from))
        columns = [[x[from]; x[from] .+ shares .* (x[to] .- x[from])] for x in data.columns]
        Sample(problem, Dataset{Float64}(columns, data.y[[from; from]], nothing, nothing), SquaredError())
    end::Sample
end

"Whether the tree crosses a pole, is invalid or shoots off somewhere between the data's rows."
function has_pole(problem::Problem, tree::Tree)
    return with_fitter(problem, rows_and_midpoints(problem)) do (; tape)
        isfinite(forward!(tape, load!(tape, tree))) && !crosses_pole(tape) || return true
        values, half = predictions(tape), tape.rows ÷ 2
        low, high = extrema(i -> values[i], 1:half)
        reach = 3 * max(high - low, maximum(tape.sample.data.y) - minimum(tape.sample.data.y))
        return !all(i -> low - reach <= values[i] <= high + reach, (half + 1):(tape.rows))
    end
end

"How much worse than its loss an equation ranks when it has a pole between rows."
const POLE_PENALTY = 1.5
