# A formula as a tree for fitting, in the fitting language, with its free numbers as parameters.

@enum Role::UInt8 COEFFICIENT LOG_COEFFICIENT POWER

"What a parameter of a compiled formula stands for. `factor` matters only to a power."
struct Slot
    role::Role
    term::Term
    factor::Factor
end

const NO_FACTOR = column(0)

struct Program
    tree::Tree
    slots::Vector{Slot}
    "Where the built-ins begin in the fitting language."
    offset::Int
    "The columns whose real powers need the user's `^`, since they may be zero. Others go by their logarithm."
    raised_columns::Vector{Bool}
end

Program(ops::OperatorSet) = Program([], [], length(ops.language.operators), has(ops, code"^") .& .!ops.positive_columns)

goes_by_logarithm(program::Program, f::Factor) = is_free(f) && !(f.origin == COLUMN && program.raised_columns[f.index])

function compile!(program::Program, formula::Sum)
    empty!(program.tree), empty!(program.slots)
    emit!(program, formula, true)
    return program.tree
end

"Write fitted values back to the formula that was compiled."
function write_back!(program::Program, values::Vector{Float64})
    for (slot, value) in zip(program.slots, values)
        if slot.role == POWER
            slot.factor.power = value
        else
            slot.term.coefficient = slot.role == COEFFICIENT ? value : copysign(exp(value), slot.term.coefficient)
        end
    end
end

emit!(program::Program, code::Int) = push!(program.tree, call(program.offset + code, BUILTIN_OPERATORS[code].arity))

function emit!(program::Program, slot::Slot, value::Float64)
    push!(program.tree, parameter(value))
    return push!(program.slots, slot)
end

function emit!(program::Program, sum::Sum, outermost::Bool=false)::Nothing
    isempty(sum) && push!(program.tree, constant(0.0))
    for (i, t) in enumerate(sum)
        negated = emit!(program, t, outermost)
        if i > 1
            emit!(program, negated ? code"-" : code"+")
        elseif negated
            emit!(program, code"neg")
        end
    end
end

"Emit a term, and say whether it has yet to be negated."
function emit!(program::Program, t::Term, outermost::Bool)::Bool
    started, free_powers = false, count(f -> goes_by_logarithm(program, f), t.factors)
    for f in t.factors
        goes_by_logarithm(program, f) && continue
        emit_base!(program, f)
        if is_free(f)
            emit!(program, Slot(POWER, t, f), f.power)
            emit!(program, code"^")
        else
            emit_power!(program, abs(f.power))
        end
        divides = f.power < 0 && !is_free(f)
        if started
            emit!(program, divides ? code"/" : code"*")
        elseif divides
            emit!(program, code"inv")
        end
        started = true
    end
    # Beside free powers, an inner coefficient is fitted by its logarithm, in which their trade-off is linear.
    in_exponent = !outermost && free_powers > 0 && is_free(t) && t.coefficient != 0
    if free_powers > 0
        emit_free_powers!(program, t, in_exponent)
        started && emit!(program, code"*")
    end
    if is_free(t) && !in_exponent
        emit!(program, Slot(COEFFICIENT, t, NO_FACTOR), t.coefficient)
        is_constant(t) || emit!(program, code"*")
        return false
    end
    is_constant(t) && push!(program.tree, constant(1.0))
    return t.coefficient < 0
end

function emit_free_powers!(program::Program, t::Term, with_coefficient::Bool)
    started = with_coefficient
    started && emit!(program, Slot(LOG_COEFFICIENT, t, NO_FACTOR), log(abs(t.coefficient)))
    for f in t.factors
        goes_by_logarithm(program, f) || continue
        emit_base!(program, f)
        emit!(program, code"log")
        emit!(program, Slot(POWER, t, f), f.power)
        emit!(program, code"*")
        started && emit!(program, code"+")
        started = true
    end
    return emit!(program, code"exp")
end

function emit_base!(program::Program, f::Factor)::Nothing
    foreach(argument -> emit!(program, argument), f.arguments)
    f.origin == COLUMN && push!(program.tree, variable(f.index))
    f.origin == APPLIED && push!(program.tree, call(f.index, length(f.arguments)))
    return nothing
end

"Raise the last subtree to a multiple of a half."
function emit_power!(program::Program, power::Float64)::Nothing
    if !isinteger(power)
        emit!(program, code"sqrt")
        emit_power!(program, 2power)
    elseif power > 1 && (power % 2 == 0 || power % 3 == 0) && power <= 64
        emit!(program, power % 2 == 0 ? code"square" : code"cube")
        emit_power!(program, power / (power % 2 == 0 ? 2 : 3))
    elseif power != 1
        push!(program.tree, constant(power))
        emit!(program, code"^")
    end
    return nothing
end
