"""
A proposer and its state. A subtype has a field `debt`, and provides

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
    "What this job has found that may be worth keeping beside the front."
    const reserve::Vector{Member}
    const deadline::Deadline
    "Scores on the ranking rows."
    const scorer::Scorer
    "The problem's settings by type, where no lock is needed to read them."
    const settings::IdDict{Any,Any}
    "Work left, in units of about a nanosecond. It is counted and never timed."
    work::Float64
    evaluations::Int
    const max_evaluations::Int
end

function Job(
    problem::Problem, rng::Xoshiro;
    step::Int=0, archive::Archive=Archive(), deadline::Deadline=NO_DEADLINE, work::Float64=Inf,
    max_evaluations::Int=typemax(Int),
)
    return Job(problem, rng, step, archive, Member[], deadline, Scorer(problem), IdDict(), work, 0, max_evaluations)
end

settings(::Type{S}, job::Job) where {S} = get!(() -> tuned(S, job.problem), job.settings, S)::S

"Whether a limit of the user's is reached. Unlike the job's work, these may not be overspent."
is_cut_short(job::Job) = job.evaluations >= job.max_evaluations || has_passed(job.deadline)
is_over(job::Job) = job.work <= 0 || is_cut_short(job)

has_exact(job::Job) = has_exact(job.problem, job.archive)

"The most complexity worth trying: the limit, or that of an exact equation."
useful_size(job::Job) = has_exact(job) ? job.archive[end].complexity : job.problem.rules.maxsize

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

"The loss of a tree, paid for from the job's work."
function score!(job::Job, tree::Tree, bound::Float64=Inf, @nospecialize(scorer::Scorer = job.scorer))
    spend!(job, scoring_work(job.problem, tree, row_count(scorer.data)::Int), 1)
    return score(scorer, tree, bound)
end
