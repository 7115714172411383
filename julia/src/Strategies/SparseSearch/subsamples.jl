# Formulas are fitted to few rows first, and what looks good is taken to more.

function level_rows(problem::Problem, level::Int)
    (; level_rows, many_columns), total = priors(problem), ranking_rows(problem)
    rows = level_rows[level] * (level == 1 && problem.inputs[1] > many_columns ? 2 : 1)
    return 2total <= 3rows ? total : rows
end

"The first level with as many rows as any."
top_level(problem::Problem) = argmax(level -> level_rows(problem, level), eachindex(priors(problem).level_rows))

"""
The rows of a level. `relative` weighs errors by the size of the target, so that rows with small
targets also show the structure. Otherwise the levels after the first use the user's loss.
"""
function level_sample(problem::Problem, level::Int, relative::Bool)
    return shared(problem, (:level, level, relative)) do
        rows = randperm(Xoshiro(4), ranking_rows(problem))[1:level_rows(problem, level)]
        data = subset(problem.ranking_data, rows)
        has_floor = ranking_sample(problem).exact_loss > ranking_sample(problem).perfect_loss
        own_loss = has_floor && !relative && level >= min(2, top_level(problem))
        sample = Sample(problem, data, own_loss ? problem.loss : SquaredError())
        relative || return sample
        sizes = abs.(sample.data.y)
        typical = sort(sizes)[cld(end, 2)] + 1e-9 * maximum(sizes) + floatmin(Float64)
        weights = something(sample.data.weights, 1.0) ./ (priors(problem).relative_floor .+ (sizes ./ typical) .^ 2)
        return Sample(problem, typeof(data)(data.columns, data.y, weights, nothing), SquaredError())
    end::Sample
end
