# Targets are written to so many decimals. On few rows a fit can trace that rounding, which is no part of the law.

"With more rows no equation could, and with fewer steps in their range the targets may be labels."
const MOST_TRACED_ROWS, FEWEST_STEPS = 100, 20

"The greatest power of ten of which all values are multiples, or 0."
function resolution(values::Vector{Float64})
    top = floor(log10(maximum(values) - minimum(values)) - log10(FEWEST_STEPS))
    isfinite(top) || return 0.0
    is_step(step::Float64) = all(x -> abs(x / step - round(x / step)) < 1e-6, values)
    steps = exp10.(top .- (0:6))
    return get(steps, something(findfirst(is_step, steps), 0), 0.0)
end

"By chance, and by the constants that it fits, a law may leave only this share of the rounding's mean square."
const LUCKY_SHARE = 0.5

"The least loss that the rounding of the targets lets a law have."
function resolved_loss(problem::Problem)
    return shared(problem, :resolved_loss) do
        (; data), (; loss) = problem, problem.criterion
        table_rows(problem) <= MOST_TRACED_ROWS && loss isa SumOfSquares || return -Inf
        y = as_floats(data.y)
        return LUCKY_SHARE * mean_loss(loss, convert(typeof(data.y), y .+ resolution(y) / sqrt(12)), data)
    end::Float64
end

"What a fit gains by a loss below that."
function tracing_gain(problem::Problem, loss::Float64, rows::Int)
    measure, least = likelihood(problem), resolved_loss(problem)
    return loss < least ? rows * (row_nats(measure, least) - row_nats(measure, loss)) : 0.0
end
