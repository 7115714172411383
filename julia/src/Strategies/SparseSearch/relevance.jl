"Each value's rank, from -0.5 to 0.5."
ranks(x::Vector{Float64}) = (invperm(sortperm(x)) .- (length(x) + 1) / 2) ./ length(x)

"How much the means of `signal` differ between bins of `order`: about 1 if by chance alone."
function dependence(order::Vector{Int}, signal::Vector{Float64})
    n, bins = length(order), clamp(length(order) ÷ 24, 2, 8)
    centre = sum(signal) / n
    between = sum(1:bins) do bin
        rows = ((bin - 1) * n ÷ bins + 1):(bin * n ÷ bins)
        sum(i -> signal[order[i]] - centre, rows; init=0.0)^2 / max(length(rows), 1)
    end
    return between / (bins - 1) / (sum(x -> abs2(x - centre), signal) / n + floatmin(Float64))
end

const RELEVANCE_ROWS = 1024

"With no more varying columns than this, all are drawn alike."
const FEW_COLUMNS = 6

"""
How often to draw each column: more if the level or the spread of the target depends on it. It
matters only in a wide table, where most pairs of columns can never be tried.
"""
function column_weights(problem::Problem)
    return shared(problem, :column_weights) do
        is_variable(j::Int, x) = !is_categorical(problem.rules, j) && any(!=(x[1]), x)
        varying = Float64[is_variable(j, x) for (j, x) in enumerate(problem.ranking_data.columns)]
        any(>(0), varying) || return ones(length(varying))
        sum(varying) > FEW_COLUMNS || return varying
        data = subsample(Xoshiro(3), problem.ranking_data, RELEVANCE_ROWS)
        level = ranks(Vector{Float64}(data.y))
        evidence = map(Vector{Vector{Float64}}(data.columns)) do x
            order = sortperm(x)
            max(dependence(order, level), dependence(order, abs.(level)))
        end
        return varying .* (min(0.25, 2 / sum(varying)) .+ clamp.(log.(evidence ./ 3) ./ 2, 0.0, 1.5))
    end::Vector{Float64}
end
