"When to cut a step short: at a `time()`, or once another thread sets `stop`."
struct Deadline
    time::Float64
    stop::Threads.Atomic{Bool}
end

Deadline(time::Real=Inf) = Deadline(time, Threads.Atomic{Bool}(false))

has_passed(deadline::Deadline) = deadline.stop[] || (deadline.time < Inf && time() >= deadline.time)

"""
A proposer and its state. A subtype provides

- `work!(island, job)`: `propose!` trees until `is_over(job)`, drawing only on `job.rng`;
- `to_plain(language, island)`: a `Dict{String,Any}` of plain data with a `"kind"`;
- `island_from_plain(::Val{kind}, problem, data)`: its inverse, after which the island acts the same;
- optionally `is_worth_keeping(island, problem)`, if it can go on when the problem has changed a little.
"""
abstract type Island end

function work! end
function island_from_plain end
is_worth_keeping(::Island, ::Problem) = false

"One island's share of one step. Its outcome depends on nothing but the island and these fields."
mutable struct Job
    const problem::Problem
    const rng::Xoshiro
    "Steps finished before this one."
    const step::Int
    "The front as it stood when the step began, plus what this job has added."
    const archive::Archive
    const deadline::Deadline
    "Scores on the ranking rows."
    const scorer::Scorer
    "Work left, in units of about a nanosecond. It is counted and never timed."
    work::Float64
    evaluations::Int
    const max_evaluations::Int
end

"Whether a limit of the user's is reached. Unlike the job's work, these may not be overspent."
is_cut_short(job::Job) = job.evaluations >= job.max_evaluations || has_passed(job.deadline)
is_over(job::Job) = job.work <= 0 || is_cut_short(job)

function spend!(job::Job, work::Real, evaluations::Int=0)
    job.work -= work
    job.evaluations += evaluations
    return nothing
end

"Run `f`, which may overspend the job's work. Later jobs of the island pay that back from its `debt`."
function on_credit(f::F, island::Island, job::Job) where {F}
    spend!(job, island.debt)
    f()
    island.debt = max(0.0, -job.work)
    return nothing
end

"The work of computing one value: far more for a type that allocates."
function value_work(problem::Problem)
    type = problem.language.domain.type
    return isbitstype(type) ? 1.0 + sizeof(type)::Int / 16 : 30.0
end

"The work of scoring a tree. An objective's cost is unknown, so each call counts the same."
function scoring_work(problem::Problem, tree::Tree, rows::Int)
    return is_opaque(problem.loss) ? 25_000.0 : prediction_work(problem, tree, rows)
end

function prediction_work(problem::Problem, tree::Tree, rows::Int)
    # Where a table is one or two large values, comparing them is the cost.
    rows < 4 && !isbitstype(problem.language.domain.type) && return 8000.0
    is_real(problem) && return 600 + length(tree) * (15 + 0.15rows)
    overhead = problem.loss isa Objective && !is_opaque(problem.loss) ? 4000 : 800
    return overhead + (length(tree) + 2) * (40 + rows * value_work(problem) / 2)
end

"The loss of a tree, paid for from the job's work."
function score!(job::Job, tree::Tree, bound::Float64=Inf, @nospecialize(scorer::Scorer = job.scorer))
    spend!(job, scoring_work(job.problem, tree, row_count(scorer.data)::Int), 1)
    return score(scorer, tree, bound)
end
