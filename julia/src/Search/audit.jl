# A sample can mislead, so the front is checked on all rows after steps 1, 2, 4, ... and whenever it
# has become exact. The rows that the sample could not stand for join it, and it grows once it has
# nothing more to teach.

"No subsample of a smaller table leaves out rows for good."
const AUDITED_ROWS = 3072

"Checks take about this share of the work."
const AUDITING_SHARE = 0.25

"A row is hard if its loss is this many times the mean: 5.5 deviations of normal noise."
const HARD_RATIO = 30

"Hard rows change the sample only if they hold this share of the loss."
const HARD_SHARE = 0.02

const MOST_NEW_HARD_ROWS, MOST_HARD_ROWS = 128, 1024

"The sample grows by this factor when twice the steps have lowered the loss on all rows by less than this share."
const GROWTH, LEAST_PROGRESS = 4, 0.005

"Whether single rows can be scored, and added to a sample."
is_audited(::Criterion) = true

function audit!(search::SearchState, deadline::Deadline)
    (; problem, archive, steps), rows = search, row_count(search.problem.data)::Int
    leaves_rows_out = is_sampled(problem) || (problem.criterion isa Regression && rows > AUDITED_ROWS)
    leaves_rows_out && is_audited(problem.criterion) && !isempty(archive) || return nothing
    best, (; size, hard_rows) = archive[end], problem.plan
    # The levels that a sample lacks have no values yet.
    on_table() = varies_by_level(best.tree) ? only(on_all_rows(search, [best], deadline)) : best
    if is_exact(problem, best)
        is_exact_on_all_rows(search, best) && return nothing
        found = hard_rows_of(problem, on_table())[1]
    else
        ispow2(steps) || return nothing
        found, loss = hard_rows_of(problem, on_table())
        work = AUDITING_SHARE * steps * ITERATION_WORK / steps_per_iteration(problem)
        affordable = work / table_work(problem, best.tree)
        for member in first(archive[(end - 1):-1:1], floor(Int, min(affordable, length(archive))))
            append!(found, invalid_row(problem, member.tree))
        end
        has_stalled = excess(problem, loss) > (1 - LEAST_PROGRESS) * excess(problem, search.audited_loss)
        can_grow = is_sampled(problem) && problem.criterion isa Regression && !varies_by_level(best.tree)
        if has_stalled && isfinite(loss) && can_grow
            size = 2GROWTH * size > rows ? typemax(Int) : GROWTH * size
        end
        search.audited_loss = loss
    end
    plan = SamplePlan(size, first(union(hard_rows, found), MOST_HARD_ROWS))
    plan == problem.plan || replan!(search, plan, deadline)
    return nothing
end

table_work(problem::Problem, tree::Tree) =
    scoring_work(problem, tree, ranking_rows(problem)) * row_count(problem.data)::Int / ranking_rows(problem)

function replan!(search::SearchState, plan::SamplePlan, deadline::Deadline)
    search.problem, search.replanned_at = replanned(search.problem, plan), search.steps
    take_guesses!(withdraw_front!(search), with_time_to_finish(deadline))
    isempty(search.archive) && begin_front!(search, deadline)
    return nothing
end

"The rows where a member does far worse than the sample showed, and its loss on all rows."
function hard_rows_of(problem::Problem, member::Member)
    (; data, criterion), (; tree) = problem, member
    loss = score(Scorer(problem, data), tree)
    isfinite(loss) || return invalid_row(problem, tree), loss
    if is_within_rounding(table_floor(problem), loss)
        rows, errors = wrong_rows(problem, tree, data)
        return worst_rows(rows, errors), loss
    end
    # Rows that cannot be given a smaller weight would sway the sample, which only a refuted law is worth.
    is_reweighable(criterion) || return is_exact(problem, member) ? failing_row(problem, tree, is_inexact) : Int[], loss
    losses = guarded(problem.language, "loss") do
        row_losses(criterion.loss, predictions(Scorer(problem, data), tree), data)
    end
    return losses === nothing ? Int[] : heavy_rows(losses::Vector{Float64}, problem.plan.hard_rows), loss
end

function heavy_rows(losses::Vector{Float64}, known::Vector{Int})
    losses .-= min(minimum(losses), 0.0)
    total = sum(losses)
    rows = setdiff!(findall(>(HARD_RATIO * total / length(losses)), losses), known)
    rows = worst_rows(rows, losses[rows])
    return sum(losses[rows]) > HARD_SHARE * total ? rows : Int[]
end

function worst_rows(rows::Vector{Int}, errors::Vector{Float64})
    return rows[partialsortperm(errors, 1:min(length(rows), MOST_NEW_HARD_ROWS); rev=true)]
end

invalid_row(problem::Problem, tree::Tree) = failing_row(problem, tree, (_, loss) -> !isfinite(loss))
is_inexact(problem::Problem, loss::Float64) = !is_within_rounding(problem, loss)

"One row of the table for which `fails(problem, loss)`, found by bisection; or none."
function failing_row(problem::Problem, tree::Tree, @nospecialize(fails))
    fails_on(@nospecialize data) =
        weighted_rows(data)::Int > 0 && fails(problem, score(Scorer(problem, data), tree))::Bool
    fails_on(problem.data) || return Int[]
    low, high = 1, row_count(problem.data)::Int
    while low < high
        middle = (low + high) ÷ 2
        low, high = fails_on(subset(problem.data, collect(low:middle))) ? (low, middle) : (middle + 1, high)
    end
    return [low]
end
