# What a problem reveals row by row, and the few rows on which a job compares its candidates.

"With fewer rows, outputs say too little about a tree and the loss is as opaque as an objective."
const FEWEST_CASES = 4
const MOST_CASES = 96

ranking_rows(problem::Problem) = row_count(problem.ranking_data)::Int

is_one_tree(problem::Problem) = length(problem.inputs) == 1 && problem.parameters == 0

has_cases(problem::Problem) = problem.loss isa RowLoss && ranking_rows(problem) >= FEWEST_CASES

"Whether the loss compares a prediction with each row's target."
has_predictions(problem::Problem) = !is_opaque(problem.loss) && ranking_rows(problem) >= FEWEST_CASES

"A tree's prediction for each of the scorer's rows, or `nothing` if one is invalid."
predictions(scorer::Scorer{T,Objective}, tree::Tree) where {T} = scorer.loss.predict(tree, scorer.data)

function predictions(scorer::Scorer{T,<:RowLoss}, tree::Tree) where {T}
    result = Vector{T}(undef, row_count(scorer.data))
    return evaluate!(result, scorer.evaluator, tree, scorer.data.columns) ? result : nothing
end

"The loss on each of the scorer's rows, or `nothing` if the tree is invalid."
function row_errors!(job::Job, @nospecialize(scorer::Scorer), tree::Tree)
    spend!(job, scoring_work(job.problem, tree, row_count(scorer.data)::Int), 1)
    (; language) = job.problem
    values = predictions(scorer, tree)
    values === nothing && return nothing
    isbitstype(language.domain.type) || value_bytes(values[1]) <= 16oversize(job.problem) || return nothing
    errors = guarded(() -> row_errors(scorer, values), language, "loss")::Union{Nothing,Vector{Float64}}
    return errors !== nothing && all(isfinite, errors) ? errors : nothing
end

function row_errors(scorer::Scorer, values::Vector)
    errors = Vector{Float64}(undef, length(values))
    for row in eachindex(values)
        errors[row] = loss_on_row(scorer.loss, values[row], scorer.data, row)
    end
    return errors
end

@inline function loss_on_row(loss::RowLoss, prediction, data::Dataset, row::Int)
    weights = data.weights
    weights === nothing && return row_loss(loss, prediction, data.y[row])
    return row_loss(loss, prediction, data.y[row], weights[row])
end

# Counted by contents, since memory layouts differ between versions of Julia.
function value_bytes(@nospecialize value)::Int
    isbits(value) && return sizeof(value)
    value isa Array && !isbitstype(eltype(value)) && return 64 + sum(value_bytes, value; init=0)
    value isa Union{Array,String} && return (value isa Array ? 80 : 24) + sizeof(value)
    return ismutable(value) ? 256 : sum(i -> value_bytes(getfield(value, i)), 1:nfields(value); init=8)
end

"""
The bytes beyond which a value has outgrown the data. Nothing else checks a string that doubles from
one generation to the next while its loss stays the same.
"""
function oversize(problem::Problem)
    return shared(problem, :oversize) do
        (; columns, y), largest = problem.ranking_data, 0
        for column in Any[columns..., y], row in 1:min(ranking_rows(problem), 64)
            largest = max(largest, value_bytes(column[row]))
        end
        return 256 + 4largest
    end::Int
end

"A hash of each value."
function value_hashes(values::Vector)
    hashes = Vector{UInt}(undef, length(values))
    for i in eachindex(values)
        hashes[i] = hash(values[i], UInt(0))
    end
    return hashes
end

"""
The ranking distinct rows, shuffled and then ordered so that each target value comes once before any
comes twice. Any first few of them then hold the rare targets too, or a template's rare categories.
"""
function diverse_rows(problem::Problem)
    return shared(problem, :diverse_rows) do
        targets = value_hashes(problem.ranking_data.y)::Vector{UInt}
        keys = copy(targets)
        for j in 1:(length(problem.ranking_data.columns)::Int)
            keys .= hash.(value_hashes(problem.ranking_data.columns[j])::Vector{UInt}, keys)
        end
        weights = problem.ranking_data.weights::Union{Nothing,Vector{Float64}}
        counted = filter!(row -> weights === nothing || weights[row] > 0, randperm(Xoshiro(0), length(keys)))
        rows = unique(row -> keys[row], counted)
        earlier = Dict{UInt,Int}()
        rows = rows[sortperm([earlier[targets[row]] = get(earlier, targets[row], 0) + 1 for row in rows])]
        problem.parameters == 0 && return rows
        return rows[sortperm(category_ranks(subset(problem.ranking_data, rows), problem.parameters)::Vector{Int})]
    end::Vector{Int}
end

"The first `count` telling rows, and a few more for each of a template's parameters."
leading_rows(problem::Problem, count::Int) = first(diverse_rows(problem), count + 3problem.parameters)

rows_scorer(problem::Problem, rows::Vector{Int}) = Scorer(problem, subset(problem.ranking_data, rows))::Scorer

"""
A scorer on at most `count` rows. Some are those where `champion` does worst, so that a rare
exception to a good rule is seen.
"""
function case_scorer(job::Job, champion::Union{Nothing,Tree}, count::Int)
    rows = diverse_rows(job.problem)
    length(rows) <= count && return rows_scorer(job.problem, rows)
    rows = shuffle(job.rng, rows)
    errors = champion === nothing || !has_cases(job.problem) ? nothing : row_errors!(job, job.scorer, champion)
    errors === nothing && return rows_scorer(job.problem, rows[1:count])
    worst = rows[sortperm(-errors[rows])[1:(count ÷ 6)]]
    return rows_scorer(job.problem, union(worst, rows[1:count])[1:count])
end

"The most complexity worth trying: the limit, or that of an exact equation."
function useful_size(job::Job)
    (; archive, problem) = job
    return !isempty(archive) && is_exact(problem, archive[end].loss) ? archive[end].complexity : problem.rules.maxsize
end

fixed_cases(problem::Problem) = rows_scorer(problem, leading_rows(problem, MOST_CASES))
