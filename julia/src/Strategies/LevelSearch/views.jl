# Tables with no levels, in which the sparse search may see the form.

"The problem on few enough whole levels to try many forms."
function screening_problem(problem::Problem)
    return shared(problem, :screening) do
        (; rules, ranking_data), wanted = problem, tuned(LevelSettings, problem).screening_rows
        ranking_rows(problem) > 2wanted || return problem
        rows = subset(ranking_data, whole_levels(rules, ranking_data, wanted))
        return replanned(problem, SamplePlan(typemax(Int), Int[]), rows)
    end::Problem
end

function view_of(problem::Problem, @nospecialize(data::Dataset))
    return Problem(problem.language, data; problem.rules, problem.tuning, effort=1 / DEFAULT_ISLANDS)
end

least_squares_rows(problem::Problem) = as_least_squares(problem.criterion.loss, problem.ranking_data)::Dataset

function pooled_view(problem::Problem)
    return shared(() -> view_of(problem, least_squares_rows(problem)), problem, :pooled_view)::Problem
end

const FEWEST_VIEWED_ROWS = 5

"The rows of the level that a row at random has in `column`, or `nothing` if they are too few."
function level_view(problem::Problem, rng::Xoshiro, column::Int)
    codes = as_floats(problem.ranking_data.columns[column])
    code = rand(rng, codes)
    rows = findall(==(code), codes)
    length(rows) >= FEWEST_VIEWED_ROWS || return nothing
    make() = view_of(problem, subset(least_squares_rows(problem), rows))
    return shared(make, problem, (:level_view, column, code))::Problem
end

"All rows, each moved from its level's curve to the pooled one, so that what all levels share shows; or `nothing`."
function aligned_view(problem::Problem, tree::Tree)
    data, scorer = least_squares_rows(problem), Scorer(problem)
    own, common = real_predictions(scorer, tree), real_predictions(scorer, pooled(problem.language, tree))
    (own === nothing || common === nothing) && return nothing
    y = convert(typeof(data.y), as_floats(data.y) - own + common)
    return view_of(problem, typeof(data)(data.columns, y, data.weights, nothing))
end

"The forms that a short search finds in a view, from the most probable."
function forms_in(job::Job, view::Problem, guesses::Vector{Tree}, edits::Bool)
    search = lone_search(job, view, edits, guesses)
    return trees_after!(search, job, rand(job.rng, settings(LevelSettings, job).view_steps))
end
