# Many expressions on one row, where the evaluator runs one expression on many rows. Only the loops
# that touch values are compiled for a user's type.

const BATCH_SIZE = 512

"""
A pattern is a tree whose variables are holes and whose constants hold one value for each probe row.
A batch puts `fillings[h][i]` into hole `h`, for each `i` up to `count`.
"""
mutable struct Batch
    const language::Language
    const frame::Frame
    "One `Vector{T}` for each node of a pattern."
    const registers::Vector{Any}
    const fillings::Vector{Entries}
    count::Int
    const valid::Vector{Bool}
    const losses::Vector{Float64}
    "Scratch space for splitting the entries of each hole."
    const groups::Vector{Groups}
    "The work of computing one value."
    const value_work::Float64
    "The work done since `take_work!`."
    work::Float64
end

function Batch(problem::Problem)
    (; language) = problem
    frame = Frame{language.domain.type}(max_arity(language))
    return Batch(language, frame, [], [], 0, fill(true, BATCH_SIZE), zeros(BATCH_SIZE), [], value_work(problem), 0.0)
end

"A batch that the jobs of one thread hand on, since its scratch space is large."
function thread_batch(problem::Problem)
    batch = get!(() -> Batch(problem), task_local_storage(), problem.language)::Batch
    take_work!(batch)
    return batch
end

max_arity(language::Language) = maximum(op -> op.arity, language.operators; init=1)

function take_work!(batch::Batch)
    work, batch.work = batch.work, 0.0
    return work
end

"Make room for `count` valid fillings of `holes` holes."
function reset!(batch::Batch, holes::Int, count::Int)
    while length(batch.fillings) < holes
        push!(batch.fillings, Entries(undef, BATCH_SIZE))
        push!(batch.groups, Groups())
    end
    batch.count = count
    batch.valid[1:count] .= true
    return batch
end

tuple_count(sets::Vector{Entries}) = prod(set -> Float64(length(set)), sets; init=1.0)

"""
Load the tuples after the first `offset` of the product of `sets`, whose first set varies fastest.
They follow the first `kept` fillings of the batch.
"""
function load_tuples!(batch::Batch, sets::Vector{Entries}, offset::Int, kept::Int=0)
    reset!(batch, length(sets), Int(min(BATCH_SIZE, kept + tuple_count(sets) - offset)))
    run = 1
    for (set, filling) in zip(sets, batch.fillings)
        place, repeats = (offset ÷ run) % length(set) + 1, offset % run
        @inbounds for i in (kept + 1):(batch.count)
            filling[i] = set[place]
            repeats += 1
            if repeats == run
                repeats, place = 0, place == length(set) ? 1 : place + 1
            end
        end
        run = Int(min(run * Float64(length(set)), 2.0^60))
    end
    batch.work += loading_work((batch.count - kept) * length(sets))
    return batch
end

"Drop the fillings at whose position `keep` is false."
function keep_fillings!(keep::F, batch::Batch, holes::Int) where {F}
    kept = 0
    for i in 1:(batch.count)
        keep(i) || continue
        kept += 1
        for hole in 1:holes
            batch.fillings[hole][kept] = batch.fillings[hole][i]
        end
    end
    return reset!(batch, holes, kept)
end

"The pattern's value for each filling on one probe row, where the bank's entries have `values`."
function evaluate!(batch::Batch, pattern::Tree, @nospecialize(values), row::Int)
    while length(batch.registers) < length(pattern)
        push!(batch.registers, similar(values, BATCH_SIZE))
    end
    for (position, node) in enumerate(pattern)
        result = batch.registers[position]
        node.kind == VARIABLE && gather!(result, values, batch, batch.fillings[node.index])
        node.kind == CONSTANT && repeat_row!(result, node.value, batch, Ref(row))
        node.kind == CALL && run_each!(batch, pattern, position)
    end
    batch.work += length(pattern) * (NODE_WORK + batch.count * batch.value_work)
    return batch.registers[length(pattern)]
end

function gather!(result::Vector{T}, values::Vector{T}, batch::Batch, entries::Entries) where {T}
    @inbounds for i in 1:(batch.count)
        result[i] = values[entries[i]]
    end
end

repeat_row!(result::Vector{T}, values::Vector{T}, batch::Batch, row::Ref{Int}) where {T} =
    fill_rows!(Slice(result, 0), values[row[]], batch.count)

"Point the frame at some fillings of the call at `position`."
function aim!(frame::Frame{T}, batch::Batch, pattern::Tree, position::Int, range::UnitRange{Int}) where {T}
    offset, argument = first(range) - 1, position - 1
    frame.result, frame.rows = Slice(batch.registers[position]::Vector{T}, offset), length(range)
    for k in Int(pattern[position].arity):-1:1
        frame.operands[k] = Slice(batch.registers[argument]::Vector{T}, offset)
        argument = first(span(pattern, argument)) - 1
    end
end

"Run a call. A filling that it fails on turns invalid, and the rest go on."
function run_each!(batch::Batch, pattern::Tree, position::Int)
    # The closures read `batch.frame`, since one over a value of unknown type is built at run time.
    (; language) = batch
    operator = language.operators[pattern[position].index]
    function succeeds(range)
        aim!(batch.frame, batch, pattern, position, range)
        ran = guarded(() -> (run_unchecked!(operator, batch.frame); true), language, operator.name) !== nothing
        batch.work += ran ? 0 : THROW_WORK
        return ran
    end
    if !succeeds(1:(batch.count))
        foreach(i -> batch.valid[i] = batch.valid[i] && succeeds(i:i), 1:(batch.count))
        aim!(batch.frame, batch, pattern, position, 1:(batch.count))
    end
    mark() = mark_invalid!(batch.frame, batch.valid, language.domain.is_valid)
    if guarded(mark, language, "is_valid") === nothing
        mark_invalid!(batch.frame, fill!(batch.valid, false), nothing)
    end
    return nothing
end

run_unchecked!(operator::Operator, @nospecialize frame::Frame) =
    frame isa Frame{<:Hardware} && operator.code != 0 ? run_builtin!(operator.code, frame) :
    run!(operator.kernel, frame)

"Mark invalid results, and overwrite them with an argument so that no later call meets one."
function mark_invalid!(frame::Frame, valid::Vector{Bool}, is_valid::F) where {F}
    result, argument = frame.result, frame.operands[1]
    @inbounds for i in 1:(frame.rows)
        valid[i] = valid[i] && validity(result[i]) == 0 && (is_valid === nothing || is_valid(result[i])::Bool)
        if !valid[i]
            result[i] = argument[i]
        end
    end
    return true
end

"The loss of each result against one row of `data`. Those not reached by the deadline get Inf."
function losses!(batch::Batch, @nospecialize(results), job::Job, @nospecialize(data::Dataset), row::Int)
    batch.losses[1:(batch.count)] .= Inf
    cursor, untyped = Ref(0), Any[results, job.problem.criterion.loss, data]
    while cursor[] < batch.count && !has_passed(job.deadline)
        ran = guarded(batch.language, "loss") do
            some_losses!(batch, untyped[1], untyped[2], untyped[3], Ref(row), cursor)
        end
        batch.work += ran === nothing ? THROW_WORK : 0
    end
    batch.work += NODE_WORK + 2 * batch.count * batch.value_work
    return batch.losses
end

function some_losses!(batch::Batch, results::Vector, loss::Loss, data::Dataset, row::Ref{Int}, cursor::Ref{Int})
    for i in (cursor[] + 1):min(cursor[] + 128, batch.count)
        cursor[] = i
        batch.valid[i] || continue
        value = loss_on_row(loss, results[i], data, row[])
        batch.losses[i] = isnan(value) ? Inf : value
    end
    return true
end

"Write a 32-bit hash of each result."
function hash_results!(keys::Vector{UInt32}, results::Vector, batch::Batch)
    @inbounds for i in 1:(batch.count)
        keys[i] = (hash(results[i], UInt(0)) * 0x9e3779b97f4a7c15) >> 32
    end
end

function append_results!(values::Vector{T}, results::Vector{T}, batch::Batch) where {T}
    copyto!(resize!(values, length(values) + batch.count), length(values) - batch.count + 1, results, 1, batch.count)
    return nothing
end
