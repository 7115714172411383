@enum Origin::UInt8 COLUMN GROUP APPLIED

"""
A power of a column, of a sum in brackets, or of an operator applied to sums. `index` is the column
or the operator's position. `free` lets a fit move a power that looks settled.
"""
mutable struct FactorOf{T}
    origin::Origin
    index::Int
    arguments::Vector{Vector{T}}
    power::Float64
    free::Bool
end

"A coefficient times factors. `free` lets a fit move a coefficient of 1 or -1."
mutable struct Term
    coefficient::Float64
    factors::Vector{FactorOf{Term}}
    free::Bool
end

const Factor = FactorOf{Term}

"A formula, or any sum inside one. Edits change it in place, so they start from a `clone`."
const Sum = Vector{Term}

const NO_ARGUMENTS = Sum[]

column(index::Int, power::Real=1.0) = Factor(COLUMN, index, NO_ARGUMENTS, power, false)
group(sum::Sum, power::Real=1.0) = Factor(GROUP, 0, [sum], power, false)
applied(position::Int, argument::Sum, power::Real=1.0) = Factor(APPLIED, position, [argument], power, false)
term(coefficient::Real, factors::Factor...) = Term(coefficient, Factor[factors...], false)
monomial(columns, powers) = Term(1, Factor[column(j, p) for (j, p) in zip(columns, powers) if p != 0], false)

"A column to the power 0, which a fit may raise."
dormant_column(index::Int) = Factor(COLUMN, index, NO_ARGUMENTS, 0.0, true)

clone(sum::Sum) = Term[clone(t) for t in sum]
clone(t::Term) = Term(t.coefficient, Factor[clone(f) for f in t.factors], t.free)
function clone(f::Factor)
    arguments = f.origin == COLUMN ? NO_ARGUMENTS : Sum[clone(argument) for argument in f.arguments]
    return Factor(f.origin, f.index, arguments, f.power, f.free)
end

raised(f::Factor, power::Float64) = (result = clone(f); result.power = power; result)

is_constant(t::Term) = isempty(t.factors)
is_unit(t::Term) = abs(t.coefficient) == 1
is_free(t::Term) = t.free || !is_unit(t)
is_free(f::Factor) = f.free || !isinteger(2f.power)
applies(ops::OperatorSet, f::Factor, code::Int) = f.origin == APPLIED && f.index == ops.positions[code]

"Call `visit` on the formula and each sum inside it."
function each_sum(visit::F, formula::Sum) where {F}
    visit(formula)
    for t in formula, f in t.factors, argument in f.arguments
        each_sum(visit, argument)
    end
    return nothing
end

each_term(visit::F, formula::Sum) where {F} = each_sum(sum -> foreach(visit, sum), formula)
each_factor(visit::F, formula::Sum) where {F} = each_term(t -> foreach(visit, t.factors), formula)

all_sums(formula::Sum) = (found = Sum[]; each_sum(sum -> push!(found, sum), formula); found)
all_terms(formula::Sum) = (found = Term[]; each_term(t -> push!(found, t), formula); found)
all_factors(formula::Sum) = (found = Factor[]; each_factor(f -> push!(found, f), formula); found)

used_columns(formula::Sum) = unique!([f.index for f in all_factors(formula) if f.origin == COLUMN])

"Let the next fit move every coefficient, but for one in each bracket."
function release!(formula::Sum)
    each_term(t -> t.free = true, formula)
    each_factor(formula) do f
        pivot = f.origin == GROUP ? findfirst(is_unit, f.arguments[1]) : nothing
        if pivot !== nothing
            f.arguments[1][pivot].free = false
        end
    end
    return formula
end

"Let the next fit move only the numbers that are not plain."
function settle!(formula::Sum)
    each_term(t -> t.free = false, formula)
    each_factor(f -> f.free = false, formula)
    return formula
end

function scale!(sum::Sum, by::Float64)
    foreach(t -> t.coefficient *= by, sum)
    return sum
end

"Whether the base of the factor is positive on all rows, as far as its form shows."
function has_positive_base(ops::OperatorSet, f::Factor)
    f.origin == COLUMN && return ops.positive_columns[f.index]
    f.origin == APPLIED && return applies(ops, f, code"exp")
    return all(f.arguments[1]) do t
        t.coefficient > 0 && all(inner -> iseven(inner.power) || has_positive_base(ops, inner), t.factors)
    end
end

"The bits of the functions that a formula applies."
function mask_of(formula::Sum)
    mask = Ref(UInt(0))
    each_factor(f -> mask[] |= f.origin == APPLIED ? mask_bit(f.index) : UInt(0), formula)
    return mask[]
end

"About how many nodes the part takes when written. A power costs one as a square or root, and else four."
function rough_size(sum::Sum)::Int
    size = -1
    for t in sum
        size += rough_size(t) + 1
    end
    return size
end

function rough_size(t::Term)::Int
    size = is_constant(t) || !is_unit(t) ? 1 : -1
    for f in t.factors
        size += 1 + (f.origin != GROUP) + (abs(f.power) == 1 ? 0 : abs(f.power) in (0.5, 2.0) ? 1 : 4)
        for argument in f.arguments
            size += rough_size(argument)
        end
    end
    return size
end

to_plain(sum::Sum) = Any[Any[t.coefficient, Any[to_plain(f) for f in t.factors]] for t in sum]
to_plain(f::Factor) = Any[Int(f.origin), f.index, f.power, Any[to_plain(a) for a in f.arguments]]

function sum_from_plain(@nospecialize terms)::Sum
    factor(f) = Factor(Origin(f[1]::Integer), f[2], Sum[sum_from_plain(a) for a in f[4]], f[3], false)
    return Term[Term(t[1], Factor[factor(f) for f in t[2]], false) for t in terms]
end
