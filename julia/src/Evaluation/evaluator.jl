"Rows evaluated at a time: few enough that a tree's live values stay in the first-level cache."
const BLOCK_ROWS = 512

"Scratch space for evaluating trees over values of type `T`. One thread uses it at a time."
struct Evaluator{T}
    language::Language
    frame::Frame{T}
    "Two for each stack position, so that a result never lands on its own argument."
    registers::Vector{Vector{T}}
    "Which stack positions are the same on all rows, and so hold only their first."
    uniform::Vector{Bool}
    block_rows::Int
end

function Evaluator{T}(language::Language, rows::Int=BLOCK_ROWS) where {T}
    return Evaluator{T}(language, Frame{T}(0), Vector{T}[], Bool[], clamp(rows, 1, BLOCK_ROWS))
end

@noinline function deepen!(evaluator::Evaluator{T}) where {T}
    resize!(evaluator.frame.operands, length(evaluator.frame.operands) + 1)
    push!(evaluator.uniform, false)
    for _ in 1:2
        push!(evaluator.registers, Vector{T}(undef, evaluator.block_rows))
    end
end

"""
Evaluate `rows` rows after `offset`, at most a block. Returns them as a slice that lasts until the
next call, or `nothing` if an operator failed. Invalid real rows come back as NaN or infinite.
"""
function evaluate_block!(
    evaluator::Evaluator{T}, tree::Tree, columns::Vector{Vector{T}}, offset::Int, rows::Int
) where {T}
    (; language, frame, registers, uniform) = evaluator
    stack, top = frame.operands, 0
    for node in tree
        top += 1 - node.arity
        top > length(stack) && deepen!(evaluator)
        if node.kind == VARIABLE
            stack[top], uniform[top] = Slice(columns[node.index], offset), false
        elseif node.kind == CALL
            arguments = top:(top + node.arity - 1)
            same_on_all_rows = all(k -> uniform[k], arguments)
            same_on_all_rows || foreach(k -> spread!(evaluator, k, rows), arguments)
            frame.first, frame.rows = top, same_on_all_rows ? 1 : rows
            frame.result = Slice(registers[2top - (stack[top].data === registers[2top])], 0)
            run!(language, language.operators[node.index], frame) || return nothing
            stack[top], uniform[top] = frame.result, same_on_all_rows
        elseif T <: Hardware && node.value isa ByLevel
            stack[top], uniform[top] = Slice(registers[2top], 0), false
            fill_levels!(stack[top], node.value::ByLevel, columns, offset, rows)
        else
            stack[top], uniform[top] = Slice(registers[2top], 0), true
            stack[top][1] = node.value::T
        end
    end
    spread!(evaluator, 1, rows)
    return stack[1]
end

@inline function spread!(evaluator::Evaluator, position::Int, rows::Int)
    slice = evaluator.frame.operands[position]
    evaluator.uniform[position] && fill_rows!(slice, slice[1], rows)
    return nothing
end

@inline function fill_rows!(slice::Slice{T}, value::T, rows::Int) where {T}
    for i in 1:rows
        slice[i] = value
    end
end

function fill_levels!(slice::Slice{T}, c::ByLevel, columns::Vector{Vector{T}}, offset::Int, rows::Int) where {T}
    codes = Slice(columns[c.column], offset)
    for i in 1:rows
        slice[i] = T(value_for(c, codes[i]))
    end
end

"Write the tree's value on each row to `result`. False if any is invalid."
function evaluate!(result::Vector{T}, evaluator::Evaluator{T}, tree::Tree, columns::Vector{Vector{T}}) where {T}
    valid = true
    for offset in 0:(evaluator.block_rows):(length(result) - 1)
        rows = min(evaluator.block_rows, length(result) - offset)
        block = evaluate_block!(evaluator, tree, columns, offset, rows)
        if block === nothing
            T <: AbstractFloat || return false
            fill_rows!(Slice(result, offset), T(NaN), rows)
            valid = false
        else
            valid &= store_rows!(Slice(result, offset), block, rows)
        end
    end
    return valid
end

function store_rows!(result::Slice{T}, block::Slice{T}, rows::Int) where {T}
    copyto!(result.data, result.offset + 1, block.data, block.offset + 1, rows)
    return true
end

function store_rows!(result::Slice{T}, block::Slice{T}, rows::Int) where {T<:AbstractFloat}
    invalid = 0
    @simd ivdep for i in 1:rows
        result[i] = tainted(block[i], (block[i],))
        invalid += !isfinite(block[i])
    end
    return invalid == 0
end

columns_of(X::AbstractMatrix) = [X[:, j] for j in axes(X, 2)]

"""
    evaluate(language, tree, X) -> (values, valid)

The tree's value on each row of `X`. Invalid real rows are NaN; for other types the values mean
nothing unless `valid`.
"""
function evaluate(language::Language, tree::Tree, X::AbstractMatrix{T}) where {T}
    result = Vector{T}(undef, size(X, 1))
    return result, evaluate!(result, Evaluator{T}(language, size(X, 1)), tree, columns_of(X))
end
