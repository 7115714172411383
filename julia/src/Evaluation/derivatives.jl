# The backward sweep. A tree has one path to each node, so adjoints are summed only over the leaves of a named constant.

"Where the caller puts each row's scale, before `backward!`."
root_adjoints(tape::Tape) = adjoint_slot(tape, length(tape.instructions))

"After `forward!`, find the scaled Jacobian of the free constants: of the `LINEAR` ones alone, if so `wanted`."
function backward!(tape::Tape, wanted::Dependence=VARYING)
    (; instructions, adjoints) = tape
    adjoints[end] = root_adjoints(tape)
    for i in reverse(eachindex(instructions))
        instructions[i].dependence >= wanted || continue
        argument = i - 1
        for k in Int(tape.tree[i].arity):-1:1
            if instructions[argument].dependence >= wanted
                adjoints[argument] = pull_back!(tape, i, k, argument)
            end
            argument = instructions[argument].sibling
        end
    end
    wanted == LINEAR && return nothing
    for (i, k) in tape.copies
        earlier, total = jacobian_column(tape, k), adjoint_slot(tape, tape.free[k])
        for row in 1:(tape.rows)
            total[row] = earlier[row] + adjoints[i][row]
        end
        adjoints[tape.free[k]] = total
    end
    return nothing
end

# A row with no slope, such as that of a root at zero, says nothing of the constants.
@inline chained(above::Float64, slope::Real) = ifelse(isfinite(slope), above * slope, 0.0)

"Run the loop for one slope of an operator of `N` arguments."
function chain_rows!(slope::F, ::Val{N}, frame::Frame{Float64}, above::Slice, values::Slice) where {F,N}
    inputs, result = ntuple(k -> @inbounds(frame.operands[k]), Val(N)), frame.result
    @simd ivdep for i in 1:(frame.rows)
        result[i] = chained(above[i], @inline slope(values[i], map(input -> input[i], inputs)...))
    end
    return result
end
chain_rows!(::typeof(unit_slope), ::Val{N}, ::Frame{Float64}, above::Slice, ::Slice) where {N} = above

# A jump table, as for `run_builtin!`. It gives `nothing` for an operator with no slopes.
@eval function chain_builtin!(code::Int, k::Int, frame::Frame{Float64}, above::Slice{Float64}, values::Slice{Float64})
    $((
        :(code == $(op.code) && k == $k && return @noinline chain_rows!($slope, Val($(op.arity)), frame, above, values))
        for op in BUILTIN_OPERATORS for (k, slope) in enumerate(something(op.properties.slopes, ()))
    )...)
    return nothing
end

"The adjoint of node `argument`, which is argument `k` of the call at `i`."
function pull_back!(tape::Tape, i::Int, k::Int, argument::Int)
    above, values, result = tape.adjoints[i], tape.values[i], adjoint_slot(tape, argument)
    aim_frame!(tape, i, result)
    adjoint = chain_builtin!(tape.instructions[i].code, k, tape.frame, above, values)
    adjoint === above && return above
    tape.work += LOOP_WORK + tape.rows * max(ARITHMETIC_WORK, operator_at(tape, i).properties.work - VECTORISED_WORK)
    adjoint === nothing || return adjoint
    # By a step towards zero, which tends to stay in the operator's domain.
    x, moved, shifted = tape.values[argument], slot(tape, 1), slot(tape, 2)
    @simd ivdep for row in 1:(tape.rows)
        moved[row] = ifelse(x[row] == 0, tape.nudge, x[row] * (1 - tape.nudge))
    end
    execute!(tape, i, shifted, argument, moved)
    @simd ivdep for row in 1:(tape.rows)
        result[row] = chained(above[row], (shifted[row] - values[row]) / (moved[row] - x[row]))
    end
    return result
end
