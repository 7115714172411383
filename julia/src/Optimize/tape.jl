"""
How a node depends on the free constants. The tree is linear in those at `LINEAR` leaves, all at
once, and only `LINEAR` nodes lie above them.
"""
@enum Dependence::UInt8 FIXED VARYING LINEAR

"A node of a loaded tree. Its arguments are the node before it and, going left, each `sibling`."
struct Instruction
    "The operator's position, or 0 for a leaf."
    operator::Int
    code::Int
    sibling::Int
    dependence::Dependence
    "The most constants at or below it that it is linear in."
    linear_count::Int
end

"Evaluates a tree on a sample, with derivatives in its free constants by one backward sweep."
mutable struct Tape
    const language::Language
    const sample::Sample
    const rows::Int
    const frame::Frame{Float64}
    const instructions::Vector{Instruction}
    "The position of each free constant."
    const free::Vector{Int}
    "Which of those are `LINEAR`, by their place in `free`."
    const linear::Vector{Int}
    const values::Vector{Slice{Float64}}
    "The derivative of the scaled prediction in each node. At free constants, the Jacobian."
    const adjoints::Vector{Slice{Float64}}
    memory::Vector{Float64}
    "The step of a finite difference, relative to the argument."
    const nudge::Float64
    "Work done, in the units of a job."
    work::Float64
end

function Tape(problem::Problem, sample::Sample)
    language = fitting_language(problem)
    frame = Frame{Float64}(maximum(op -> op.arity, language.operators))
    frame.rows = row_count(sample)
    nudge = problem.language.domain.type === Float64 ? 1e-7 : 1e-3
    return Tape(language, sample, frame.rows, frame, [], [], [], [], [], [], nudge, 0.0)
end

"A user's single-precision operator, called on doubles."
struct InSinglePrecision{F}
    f::F
end
(op::InSinglePrecision)(arguments::Vararg{Float64,N}) where {N} = Float64(op.f(map(Float32, arguments)...))

"The user's operators in their places, then all the built-ins for the search's own use."
function fitting_language(problem::Problem)
    return shared(problem, :fitting_language) do
        (; domain, operators, failures, lock) = problem.language
        own = map(operators) do op
            op.code == 0 && domain.type === Float32 ? Operator(op.name, op.arity, InSinglePrecision(op.f)) : op
        end
        return Language(numbers(Float64), [own; BUILTIN_OPERATORS], failures, lock)
    end::Language
end

const SCRATCH_SLOTS = 3

# Slots are padded to whole cache lines. The scratch ones come first, then two for each node.
slot(tape::Tape, index::Int) = Slice(tape.memory, (index - 1) * ((tape.rows + 7) & ~7))
value_slot(tape::Tape, node::Int) = slot(tape, SCRATCH_SLOTS + 2node - 1)
adjoint_slot(tape::Tape, node::Int) = slot(tape, SCRATCH_SLOTS + 2node)

residuals(tape::Tape) = slot(tape, 1)
predictions(tape::Tape) = tape.values[end]
jacobian_column(tape::Tape, index::Int) = tape.adjoints[tape.free[index]]

real_value(node::Node) = node.value isa Float64 ? node.value::Float64 : Float64(node.value::Float32)

"Load a tree and evaluate what does not vary. `PARAMETER` nodes are the free constants."
function load!(tape::Tape, tree::Tree)
    (; instructions, values) = tape
    needed = slot(tape, SCRATCH_SLOTS + 2length(tree) + 1).offset
    needed > length(tape.memory) && (tape.memory = Vector{Float64}(undef, max(needed + needed ÷ 2, 512)))
    foreach(list -> resize!(list, length(tree)), (instructions, values, tape.adjoints))
    empty!(tape.free)
    for (i, node) in enumerate(tree)
        sibling, varies = i - 1, node.kind == PARAMETER
        for _ in 1:(node.arity)
            varies |= instructions[sibling].dependence != FIXED
            sibling = instructions[sibling].sibling
        end
        operator = node.kind == CALL ? Int(node.index) : 0
        code = operator == 0 ? 0 : tape.language.operators[operator].code
        linear_count = sum(j -> j == 0 ? 0 : instructions[j].linear_count, linear_arguments(tape, i, code))
        linear_count += node.kind == PARAMETER
        instructions[i] = Instruction(operator, code, sibling, varies ? VARYING : FIXED, linear_count)
        values[i] = node.kind == VARIABLE ? Slice(tape.sample.data.columns[node.index], 0) : value_slot(tape, i)
        node.kind == PARAMETER && push!(tape.free, i)
        node.kind == CONSTANT && fill_rows!(values[i], real_value(node), tape.rows)
        node.kind == CALL && !varies && execute!(tape, i, values[i])
    end
    mark_linear!(tape, length(tree))
    empty!(tape.linear)
    foreach(k -> instructions[tape.free[k]].dependence == LINEAR && push!(tape.linear, k), eachindex(tape.free))
    tape.work += 40length(tree)
    return Float64[real_value(tree[i]) for i in tape.free]
end

"The arguments through which node `i` is linear in the most constants; 0 stands for none."
function linear_arguments(tape::Tape, i::Int, code::Int)
    code == code"neg" && return (i - 1, 0)
    code in (code"+", code"-", code"*", code"/") || return (0, 0)
    left, right = tape.instructions[i - 1].sibling, i - 1
    code in (code"+", code"-") && return (left, right)
    prefers_right = code == code"*" && tape.instructions[right].linear_count >= tape.instructions[left].linear_count
    return (prefers_right ? right : left, 0)
end

function mark_linear!(tape::Tape, i::Int)
    (; operator, code, sibling, linear_count) = tape.instructions[i]
    linear_count > 0 || return nothing
    tape.instructions[i] = Instruction(operator, code, sibling, LINEAR, linear_count)
    for argument in linear_arguments(tape, i, code)
        argument == 0 || mark_linear!(tape, argument)
    end
end

"Run node `i` into `result`. The argument at node `swapped` is read from `replacement`."
@inline function execute!(tape::Tape, i::Int, result::Slice, swapped::Int=0, replacement::Slice=result)
    (; frame, language, instructions) = tape
    operator, argument = language.operators[instructions[i].operator], i - 1
    for k in (operator.arity):-1:1
        frame.operands[k] = argument == swapped ? replacement : tape.values[argument]
        argument = instructions[argument].sibling
    end
    frame.result = result
    run!(language, operator, frame) || fill_rows!(result, NaN, tape.rows)
    tape.work += 12 + tape.rows * operator.properties.work
    return nothing
end

"The loss with these free constants; Inf if any row is invalid. `LINEAR` says that no others have changed."
function forward!(tape::Tape, constants::Vector{Float64}, changed::Dependence=VARYING)
    for (value, i) in zip(constants, tape.free)
        tape.instructions[i].dependence >= changed && fill_rows!(tape.values[i], value, tape.rows)
    end
    for (i, instruction) in enumerate(tape.instructions)
        instruction.dependence >= changed && instruction.operator != 0 && execute!(tape, i, tape.values[i])
    end
    tape.work += (length(constants) + 2) * (8 + 0.08tape.rows)
    (; loss, data, root_weights) = tape.sample
    total, values = 0.0, predictions(tape)
    if loss isa SquaredError
        @inbounds @simd for i in eachindex(root_weights)
            total += abs2(root_weights[i] * (data.y[i] - values[i]))
        end
    else
        total = guarded(() -> block_loss(loss, values, data, 0, tape.rows) / total_weight(data), tape)
    end
    return isfinite(total) ? total : Inf
end

"The result of a call that runs the user's loss, or Inf if that throws."
function guarded(f::F, tape::Tape) where {F}
    tape.work += 2tape.rows
    return something(guarded(f, tape.language, "loss"), Inf)::Float64
end
