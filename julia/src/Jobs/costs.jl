# What evaluation is charged, in about nanoseconds. Each was timed once, and only their ratios matter.

"The work of one iteration, over all islands."
const ITERATION_WORK = 1e8

"The work of computing one value: far more for a type that allocates."
function value_work(problem::Problem)
    type = problem.language.domain.type
    return isbitstype(type) ? 1.0 + sizeof(type)::Int / 16 : 30.0
end

"A black box's cost is unknown, so each call counts the same."
const BLACK_BOX_WORK = 25_000.0

function scoring_work(problem::Problem, tree::Tree, rows::Int)
    return problem.criterion isa BlackBox ? BLACK_BOX_WORK : prediction_work(problem, tree, rows)
end

function prediction_work(problem::Problem, tree::Tree, rows::Int)
    (; criterion, language) = problem
    criterion isa Regression && return 600 + length(tree) * (15 + 0.15rows)
    # Where a table is one or two large values, comparing them is the cost.
    rows < FEWEST_CASES && !isbitstype(language.domain.type) && return 8000.0
    return (criterion isa Composite ? 4000 : 800) + (length(tree) + 2) * (40 + rows * value_work(problem) / 2)
end

"A black box may be slow, so its steps are short: progress and checkpoints come between steps."
steps_per_iteration(problem::Problem) = problem.criterion isa BlackBox ? clamp(ceil(Int, 16problem.effort), 1, 16) : 1
