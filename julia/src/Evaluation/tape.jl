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

"Evaluates a real tree on a block of rows and keeps every node's values, for reverse-mode differentiation."
mutable struct Tape
    const language::Language
    const columns::Vector{Vector{Float64}}
    "The most rows in a block. The block in hand is the `rows` rows after `offset`."
    const capacity::Int
    offset::Int
    rows::Int
    const frame::Frame{Float64}
    tree::Tree
    const instructions::Vector{Instruction}
    "The position of each free constant."
    const free::Vector{Int}
    "Each further leaf of a named constant, and that constant's place in `free`."
    const copies::Vector{NTuple{2,Int}}
    "Which free constants are `LINEAR`, by their place in `free`."
    const linear::Vector{Int}
    const values::Vector{Slice{Float64}}
    "The derivative of the scaled prediction in each node. At free constants, the Jacobian."
    const adjoints::Vector{Slice{Float64}}
    memory::Vector{Float64}
    "The step of a finite difference, relative to the argument."
    const nudge::Float64
    "Work done, in about nanoseconds of arithmetic."
    work::Float64
end

"A tape for trees of `language`, whose operators are followed by all the built-ins."
function Tape(language::Language, columns::Vector{Vector{Float64}}, capacity::Int)
    (; domain, failures, lock), is_single = language, language.domain.type === Float32
    own = map(language.operators) do op
        op.code == 0 && is_single ? Operator(op.name, op.arity, InSinglePrecision(op.f)) : op
    end
    extended = Language(numbers(Float64), [own; BUILTIN_OPERATORS], failures, lock)
    frame = Frame{Float64}(maximum(op -> op.arity, extended.operators))
    frame.rows = capacity
    step = is_single ? 1e-3 : 1e-7
    return Tape(extended, columns, capacity, 0, capacity, frame, [], [], [], [], [], [], [], [], step, 0.0)
end

"A user's single-precision operator, called on doubles."
struct InSinglePrecision{F}
    f::F
end
(op::InSinglePrecision)(arguments::Vararg{Float64,N}) where {N} = Float64(op.f(map(Float32, arguments)...))

# The work of loading a node, and of starting a loop over the rows.
const LOADING_WORK, LOOP_WORK = 40, 10

const SCRATCH_SLOTS = 2

# Slots are padded to whole cache lines. The scratch ones come first, then two for each node.
slot(tape::Tape, index::Int) = Slice(tape.memory, (index - 1) * ((tape.capacity + 7) & ~7))
value_slot(tape::Tape, node::Int) = slot(tape, SCRATCH_SLOTS + 2node - 1)
adjoint_slot(tape::Tape, node::Int) = slot(tape, SCRATCH_SLOTS + 2node)

root_values(tape::Tape) = tape.values[end]
jacobian_column(tape::Tape, index::Int) = tape.adjoints[tape.free[index]]
operator_at(tape::Tape, node::Int) = tape.language.operators[tape.instructions[node].operator]

"Load a tree, and return its free constants: the `PARAMETER` nodes. The first block is then in hand."
function load!(tape::Tape, tree::Tree)
    (; instructions) = tape
    needed = slot(tape, SCRATCH_SLOTS + 2length(tree) + 1).offset
    if needed > length(tape.memory)
        tape.memory = Vector{Float64}(undef, max(needed + needed ÷ 2, 512))
    end
    foreach(list -> resize!(list, length(tree)), (instructions, tape.values, tape.adjoints))
    tape.tree = tree
    empty!(tape.free), empty!(tape.copies)
    for (i, node) in enumerate(tree)
        sibling, varies = i - 1, node.kind == PARAMETER
        for _ in 1:(node.arity)
            varies |= instructions[sibling].dependence != FIXED
            sibling = instructions[sibling].sibling
        end
        operator = node.kind == CALL ? Int(node.index) : 0
        code = operator == 0 ? 0 : tape.language.operators[operator].code
        linear_count = sum(j -> j == 0 ? 0 : instructions[j].linear_count, linear_arguments(tape, i, code))
        linear_count += node.kind == PARAMETER && !(is_named(node) && count(==(node), tree) > 1)
        instructions[i] = Instruction(operator, code, sibling, varies ? VARYING : FIXED, linear_count)
        node.kind == PARAMETER || continue
        first = first_place(tree, i)
        first == i ? push!(tape.free, i) : push!(tape.copies, (i, searchsortedfirst(tape.free, first)))
    end
    mark_linear!(tape, length(tree))
    empty!(tape.linear)
    for (k, i) in enumerate(tape.free)
        instructions[i].dependence == LINEAR && push!(tape.linear, k)
    end
    tape.work += LOADING_WORK * length(tree)
    seek!(tape, 0)
    return Float64[real_value(tree[i]) for i in tape.free]
end

"Take the block after `offset` in hand, and evaluate what does not vary."
function seek!(tape::Tape, offset::Int)
    tape.offset = offset
    tape.rows = tape.frame.rows = min(tape.capacity, length(tape.columns[1]) - offset)
    for (i, node) in enumerate(tape.tree)
        values = tape.values[i] = node.kind == VARIABLE ? Slice(tape.columns[node.index], offset) : value_slot(tape, i)
        if node.value isa ByLevel
            fill_levels!(values, node.value::ByLevel, tape.columns, offset, tape.rows)
        elseif node.kind == CONSTANT || node.kind == LITERAL
            fill_rows!(values, real_value(node), tape.rows)
        elseif node.kind == CALL && tape.instructions[i].dependence == FIXED
            execute!(tape, i, values)
        end
    end
    return nothing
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

"Point the frame at the arguments of node `i`. The one at node `swapped` is read from `replacement`."
@inline function aim_frame!(tape::Tape, i::Int, result::Slice, swapped::Int=0, replacement::Slice=result)
    argument = i - 1
    for k in Int(tape.tree[i].arity):-1:1
        tape.frame.operands[k] = argument == swapped ? replacement : tape.values[argument]
        argument = tape.instructions[argument].sibling
    end
    tape.frame.result = result
    return nothing
end

"Run node `i` into `result`."
@inline function execute!(tape::Tape, i::Int, result::Slice, swapped::Int=0, replacement::Slice=result)
    aim_frame!(tape, i, result, swapped, replacement)
    run!(tape.language, operator_at(tape, i), tape.frame) || fill_rows!(result, NaN, tape.rows)
    tape.work += LOOP_WORK + 2 + tape.rows * operator_at(tape, i).properties.work
    return nothing
end

"The block's values with these free constants. `LINEAR` says that no others have changed."
function forward!(tape::Tape, constants::Vector{Float64}, changed::Dependence=VARYING)
    for (value, i) in zip(constants, tape.free)
        tape.instructions[i].dependence >= changed && fill_rows!(tape.values[i], value, tape.rows)
    end
    return recompute!(tape, changed)
end

"The block's values, once the first leaf of each free constant holds its own."
function recompute!(tape::Tape, changed::Dependence=VARYING)
    for (i, k) in tape.copies
        store_rows!(tape.values[i], tape.values[tape.free[k]], tape.rows)
    end
    for (i, instruction) in enumerate(tape.instructions)
        instruction.dependence >= changed && instruction.operator != 0 && execute!(tape, i, tape.values[i])
    end
    tape.work += (length(tape.free) + 2) * 0.8 * (LOOP_WORK + ARITHMETIC_WORK * tape.rows)
    return root_values(tape)
end
