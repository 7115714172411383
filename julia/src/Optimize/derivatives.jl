# The backward sweep. A tree has one path to each node, so adjoints are set and never summed.

"After `forward!`, find the residuals and the Jacobian. False if the loss cannot be linearised."
function backward!(tape::Tape, wanted::Dependence=VARYING)
    (; instructions, adjoints, sample) = tape
    root = length(instructions)
    adjoints[root] = adjoint_slot(tape, root)
    if sample.loss isa SquaredError
        linearize!(adjoints[root], residuals(tape), sample.loss, sample, predictions(tape))
    else
        linearised() = (linearize!(adjoints[root], residuals(tape), sample.loss, sample, predictions(tape)); 0.0)
        isfinite(guarded(linearised, tape)) || return false
    end
    for i in root:-1:1
        instructions[i].dependence >= wanted || continue
        argument = i - 1
        while argument != instructions[i].sibling
            instructions[argument].dependence >= wanted && (adjoints[argument] = pull_back!(tape, i, argument))
            argument = instructions[argument].sibling
        end
    end
    return true
end

@inline function map_rows!(f::F, tape::Tape, result::Slice, inputs::Vararg{Slice,N}) where {F,N}
    @simd ivdep for i in 1:(tape.rows)
        result[i] = f(map(input -> input[i], inputs)...)
    end
    tape.work += 10 + 0.12tape.rows
    return result
end

"The adjoint of `argument`, from that of the call at `i`."
function pull_back!(tape::Tape, i::Int, argument::Int)
    code, is_last = tape.instructions[i].code, argument == i - 1
    above, value, x, result = tape.adjoints[i], tape.values[i], tape.values[argument], adjoint_slot(tape, argument)
    (code == code"+" || (code == code"-" && !is_last)) && return above
    code in (code"-", code"neg") && return map_rows!(-, tape, result, above)
    other = is_last ? tape.instructions[argument].sibling : i - 1
    code == code"*" && return map_rows!(*, tape, result, above, tape.values[other])
    code == code"/" && !is_last && return map_rows!(/, tape, result, above, tape.values[i - 1])
    code in (code"/", code"inv") && return map_rows!((a, v, x) -> -a * v / x, tape, result, above, value, x)
    code == code"square" && return map_rows!((a, x) -> 2a * x, tape, result, above, x)
    code == code"cube" && return map_rows!((a, x) -> 3a * x * x, tape, result, above, x)
    code == code"sqrt" && return map_rows!((a, v) -> ifelse(v > 0, a / 2v, 0.0), tape, result, above, value)
    code == code"exp" && return map_rows!(*, tape, result, above, value)
    code == code"log" && return map_rows!(/, tape, result, above, x)
    code == code"sin" && return map_rows!((a, x) -> a * vector_cos(x), tape, result, above, x)
    code == code"cos" && return map_rows!((a, x) -> -a * vector_sin(x), tape, result, above, x)
    code == code"tanh" && return map_rows!((a, v) -> a * (1 - v * v), tape, result, above, value)
    code == code"abs" && return map_rows!(flipsign, tape, result, above, x)
    # Any other operator, a user's included, by a step towards zero, which tends to stay in its domain.
    nudge = tape.nudge
    moved = map_rows!(x -> ifelse(x == 0, nudge, x * (1 - nudge)), tape, slot(tape, 2), x)
    execute!(tape, i, slot(tape, 3), argument, moved)
    return map_rows!(tape, result, above, slot(tape, 3), value, moved, x) do a, shifted, v, moved, x
        slope = (shifted - v) / (moved - x)
        ifelse(isfinite(slope), a * slope, 0.0)
    end
end
