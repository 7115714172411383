# Formulas are fitted to few rows first, and what looks good is taken to more.

"How a subsample weighs its rows: as given; by relative error, down to a floor; or each at its own scale."
@enum Weighting::UInt8 AS_GIVEN RELATIVE OWN_SCALE

function level_rows(problem::Problem, level::Int)
    (; level_rows, many_columns), total = priors(problem), ranking_rows(problem)
    rows = level_rows[level] * (level == 1 && problem.inputs[1] > many_columns ? 2 : 1)
    return 2total <= 3rows ? total : rows
end

"The first level with as many rows as any."
top_level(problem::Problem) = argmax(level -> level_rows(problem, level), eachindex(priors(problem).level_rows))

function level_data(problem::Problem, level::Int)
    return shared(problem, (:level, level)) do
        favoured, reweight = hard_places(problem), is_reweighable(problem.criterion)
        drawn = subsample(Xoshiro(4), problem.ranking_data, level_rows(problem, level); favoured, reweight)
        with_anchor_rows(problem.rules.shape, problem, drawn)
    end::Dataset
end

"""
The rows of a level. Relative weights let rows with small targets show the structure too. Without
them, the levels after the first use the user's loss, if it has a floor and a slope. Weights stand in
for a relative loss, so that linear constants are still solved for.
"""
function level_sample(problem::Problem, level::Int, weighting::Weighting)
    return shared(problem, (:level, level, weighting)) do
        data, (; loss) = level_data(problem, level), problem.criterion
        if weighting == AS_GIVEN
            uses_own = problem.floor.fits_noise && has_slope(loss, data.y) && level >= min(2, top_level(problem))
            uses_own && !(loss isa RelativeLoss) && return Sample(problem, data, loss)
            return Sample(problem, as_least_squares(loss, data), SquaredError())
        end
        least = weighting == RELATIVE ? priors(problem).relative_floor : 0.0
        return Sample(problem, with_weights(data, relative_weights(data, least)), SquaredError())
    end::Sample
end
