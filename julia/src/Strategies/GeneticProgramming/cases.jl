# What each criterion lets a generation know of its individuals.

case_scorer(::Opaque, job::Job, _) = job.scorer
case_scorer(::Composite, job::Job, _) = Scorer(job.problem, leading_data(job.problem, MOST_CASES))
case_scorer(::Casewise, job::Job, champion::Union{Nothing,Tree}) = drawn_cases(job, champion, MOST_CASES)

"At most `count` rows. Some are those where `champion` does worst, so that a rare exception to a good rule is seen."
function drawn_cases(job::Job, champion::Union{Nothing,Tree}, count::Int)
    (; problem), rows = job, diverse_rows(job.problem)
    if length(rows) > count
        rows = shuffle(job.rng, rows)
        errors = champion === nothing ? nothing : case_errors(problem.criterion, job, job.scorer, champion, Inf)
        worst = errors === nothing ? Int[] : rows[sortperm(-errors[rows])]
        hard = first(worst, round(Int, settings(GeneticSettings, job).worst_cases * count))
        rows = union(hard, rows[1:count])[1:count]
    end
    return Scorer(problem, subset(problem.ranking_data, rows))
end

"The parts of a tree's loss that selection can tell apart, or `nothing` if the tree is invalid."
function case_errors(::Criterion, job::Job, @nospecialize(cases::Scorer), tree::Tree, bound::Float64)
    return [score!(job, tree, bound, cases)]
end

"A value this many times larger than any of the data's is not worth comparing."
const OUTGROWN = 16

function case_errors(criterion::Casewise, job::Job, @nospecialize(cases::Scorer), tree::Tree, ::Float64)
    (; problem), (; language), untyped = job, job.problem, Ref{Scorer}(cases)
    spend!(job, scoring_work(problem, tree, row_count(cases.data)::Int), 1)
    values = predictions(cases, tree)
    values === nothing && return nothing
    isbitstype(language.domain.type) || value_bytes(values[1]) <= OUTGROWN * oversize(problem) || return nothing
    errors = guarded(() -> row_losses(criterion.loss, values, untyped[].data), language, "loss")
    return errors === nothing ? nothing : (errors::Vector{Float64} ./= cases.total_weight::Float64)
end

"A few rows to fit a child's constants on, or `nothing` if targets cannot guide them."
guiding_targets(::FewRows, ::Job) = nothing
guiding_targets(::Predictive, job::Job) = Targets(few_rows(job))

# Most black boxes that are given targets want predictions near them.
function guiding_targets(::BlackBox, job::Job)
    (; problem) = job
    has_targets(problem) && !is_template(problem) || return nothing
    return Targets(Scorer(problem.language, few_rows(job).data, SquaredError(), true))
end

function few_rows(job::Job)
    (; problem), count = job, settings(GeneticSettings, job).child_rows
    return problem.parameters == 0 ? drawn_cases(job, nothing, count) : Scorer(problem, leading_data(problem, count))
end
