"A recording with the course that its fits start from, and the fits of trees that were lately scored on it."
struct Stage
    recording::Recording
    start::Course
    scored::Dict{UInt,Tuple{Union{Nothing,Fit},Float64}}
end

Stage(recording::Recording, start::Course) = Stage(recording, start, Dict())

"""
A candidate is one tree for each state. Its loss is the geometric mean of the variances with which it predicts each
value from those before, as shares of the states' own. The problem's table holds the variables along the first course.
"""
struct Trajectories <: Objective
    whole::Stage
    "The same, unless the recording is long."
    ranking::Stage
    ranking_nodes::Vector{Int}
    allows_outliers::Bool
    memo::Memo
end

function Trajectories(language::Language, recording::Recording, noise::NoisePrior)
    whole = Stage(recording, smoothed_course(language, recording, noise))
    pieces, is_robust = excerpt_pieces(recording, whole.start), noise.robust != NEVER
    pieces === nothing && return Trajectories(whole, whole, collect(1:node_count(recording)), is_robust, Memo())
    ranking = Stage(excerpt(recording, whole.start, pieces)...)
    return Trajectories(whole, ranking, reduce(vcat, pieces), is_robust, Memo())
end

"The values of the components and then of the inputs at each node."
function variables_along(recording::Recording, course::Course)
    return append!(Vector{Float64}[course.path[i, :] for i in 1:dimension(recording)], inputs_at(recording, 0.0))
end

function system_problem(
    language::Language, recording::Recording,
    rules::Rules=system_rules(Rules(), state_count(recording), recording.order);
    noise::NoisePrior=NoisePrior(), tuning::Dict{String,Any}=Dict{String,Any}(), effort::Float64=1.0,
)
    criterion, states = Trajectories(language, recording, noise), state_count(recording)
    columns = variables_along(recording, criterion.whole.start)
    return Problem(
        language, Dataset{Float64}(columns, zeros(node_count(recording)), nothing, nothing);
        loss=criterion, rules, inputs=fill(length(columns), states),
        tuning=merge(RATE_PRICES, tuning), effort,
    )
end

"Those of a system whose every equation keeps the `rules`, in which the unit of the target is that of time."
function system_rules(rules::Rules, states::Int, order::Int)
    own_units(::Nothing, ::Int) = nothing
    function own_units((; columns, target, dimensionless_constants, bodies)::Units, state::Int)
        return Units(columns, columns[state] .- order .* target, dimensionless_constants, bodies)
    end
    parts = Rules[Rules(rules; units=own_units(rules.units, state)) for state in 1:states]
    return Rules(rules; maxsize=states * rules.maxsize, parts)
end

stage_of(criterion::Trajectories, data::Dataset) = data.source_rows === nothing ? criterion.whole : criterion.ranking

is_audited(::Trajectories) = false
observations(criterion::Trajectories, data::Dataset) = sum(stage_of(criterion, data).recording.counts)
ranking_size(criterion::Trajectories, ::Int) = length(criterion.ranking_nodes)
floor_of(::Language, ::Dataset, ::Trajectories, ::Bool, @nospecialize(_)) = Floor(0.0, 0.0, true)

function planned_rows(data::Dataset, criterion::Trajectories, ::Rules, ::Int, ::SamplePlan)
    return criterion.ranking === criterion.whole ? data : subset(data, criterion.ranking_nodes)
end

"Call `f` with a `Shooting` for the stage that no other thread is using."
function with_shooting(f::F, criterion::Trajectories, language::Language, stage::Stage) where {F}
    make() = Shooting(language, stage.recording, criterion.allows_outliers)
    return borrowing(make, Shooting, criterion.memo, stage === criterion.whole) do shooting
        shooting.flow.work = 0.0
        return f(shooting)
    end
end

"The numbers that the scored fits of one stage may hold in their courses."
const MOST_KEPT_NUMBERS = 2^23

"The fit of a tree whose constants stay as they are, or `nothing`; and the work that it takes."
function scored_fit(criterion::Trajectories, language::Language, stage::Stage, tree::Tree)
    (; scored), key = stage, tree_hash(tree)
    known = @lock criterion.memo.lock get(scored, key, nothing)
    known === nothing || return known
    found = with_shooting(criterion, language, stage) do shooting
        fit_from_start!(shooting, criterion, language, stage, tree, false), shooting.flow.work
    end
    @lock criterion.memo.lock begin
        length(scored) * max(length(stage.start.path), 2^15) > MOST_KEPT_NUMBERS && empty!(scored)
        return scored[key] = found
    end
end

"A long recording begins from the noise of its excerpt, and so needs only a few rounds."
function fit_from_start!(
    shooting::Shooting, criterion::Trajectories, language::Language, stage::Stage, tree::Tree, moves_constants::Bool
)
    effort = Effort(; rounds=25, tolerance=0.05, moves_constants)
    stage === criterion.ranking && return fit!(shooting, tree, stage.start, effort)
    rehearsal = first(scored_fit(criterion, language, criterion.ranking, tree))
    rehearsal === nothing && return nothing
    start = Course(stage.start.path, rehearsal.course.variances, stage.start.outliers)
    return descend!(shooting, tree, start, Effort(; rounds=5, tolerance=0.3, moves_constants), Inf)
end

function unguarded_score(scorer::Scorer{Float64,Trajectories}, tree::Tree, ::Float64)
    stage = stage_of(scorer.by, scorer.data)
    fit = first(scored_fit(scorer.by, scorer.evaluator.language, stage, tree))
    return fit === nothing ? Inf : exp(2sum(fit.nats) / sum(stage.recording.counts))
end

function optimize_scalars(criterion::Trajectories, job::Job, tree::Tree, data::Dataset)
    (; language), stage = job.problem, stage_of(criterion, data)
    return with_shooting(criterion, language, stage) do shooting
        result = tree
        # A round constant that the data refute is free in the second fit.
        for _ in 1:2
            fit = fit_from_start!(shooting, criterion, language, stage, result, true)
            fit === nothing && break
            result = snapped(job, shooting, fit)
            any(i -> is_fitted(result[i]) && !is_fitted(fit.tree[i]), eachindex(result)) || break
        end
        spend!(job, shooting)
        return result
    end
end
