# A formula as a short tree in the user's operators. A call of an operator that they lack has
# position 0, and spoils the whole tree.

"The formula in the user's operators, or `nothing` if they cannot express it."
function tree_of(ops::OperatorSet, formula::Sum)
    tree = written(ops, formula)
    return any(node -> node.kind == CALL && node.index == 0, tree) ? nothing : tree
end

number(ops::OperatorSet, x::Float64) = [real_constant(ops.language, x)]

# These take over their first argument.
called!(ops::OperatorSet, code::Int, a::Tree) = push!(a, call(ops.positions[code], 1))
called!(ops::OperatorSet, code::Int, a::Tree, b::Tree) = push!(append!(a, b), call(ops.positions[code], 2))

"Whether the term is written with a number, which can carry its sign for nothing."
function shows_number(ops::OperatorSet, t::Term)
    return !is_unit(t) || all(f -> f.power < 0 && !is_free(f), t.factors) && (is_constant(t) || !has(ops, code"inv"))
end

function written(ops::OperatorSet, sum::Sum)::Tree
    isempty(sum) && return number(ops, 0.0)
    lead = something(findfirst(t -> t.coefficient > 0, sum), findfirst(t -> shows_number(ops, t), sum), 1)
    tree = written(ops, sum[lead], sum[lead].coefficient)
    for (i, t) in enumerate(sum)
        i == lead && continue
        subtracts = has(ops, code"-") && (t.coefficient < 0 || !has(ops, code"+"))
        part = written(ops, t, subtracts ? -t.coefficient : t.coefficient)
        called!(ops, subtracts ? code"-" : code"+", tree, part)
    end
    return tree
end

function written(ops::OperatorSet, t::Term, coefficient::Float64)::Tree
    powers = Tuple{Tree,Float64}[]
    for f in t.factors
        # A difference takes a minus sign by changing its order.
        is_difference = f.origin == GROUP && any(part -> part.coefficient < 0, f.arguments[1])
        if coefficient < 0 && is_difference && isodd(f.power)
            coefficient = -coefficient
            push!(powers, (written(ops, scale!(clone(f.arguments[1]), -1.0)), f.power))
        else
            push!(powers, (written_base(ops, f), f.power))
        end
    end
    if coefficient == -1 && has(ops, code"neg") && !shows_number(ops, t)
        return called!(ops, code"neg", product(ops, merge_real_powers!(ops, powers)))
    end
    coefficient == 1 || pushfirst!(powers, (number(ops, coefficient), 1.0))
    return product(ops, merge_real_powers!(ops, powers))
end

function written_base(ops::OperatorSet, f::Factor)::Tree
    f.origin == COLUMN && return [variable(f.index)]
    tree = written(ops, f.arguments[1])
    foreach(i -> append!(tree, written(ops, f.arguments[i])), 2:length(f.arguments))
    return f.origin == GROUP ? tree : push!(tree, call(f.index, length(f.arguments)))
end

"Without `^`, real powers go into the term's one exponential: `exp(p * log(x) + ...)`."
function merge_real_powers!(ops::OperatorSet, powers::Vector{Tuple{Tree,Float64}})
    is_real_power((_, power)) = !isinteger(has(ops, code"sqrt") ? 2power : power)
    (has(ops, code"^") || !any(is_real_power, powers)) && return powers
    exponential = call(ops.positions[code"exp"], 1)
    parts = Tree[]
    filter!(powers) do (base, power)
        if is_real_power((base, power))
            push!(parts, called!(ops, code"*", number(ops, power), called!(ops, code"log", base)))
        elseif base[end] === exponential && power == 1
            push!(parts, base[1:(end - 1)])
        else
            return true
        end
        return false
    end
    return push!(powers, (push!(foldl((a, b) -> called!(ops, code"+", a, b), parts), exponential), 1.0))
end

"A product of powers, with all its squares under one `square` and its roots under one `sqrt`."
function product(ops::OperatorSet, powers::Vector{Tuple{Tree,Float64}})::Tree
    above, below = Tree[], Tree[]
    squared, rooted = Tuple{Tree,Float64}[], Tuple{Tree,Float64}[]
    divides = has(ops, code"/") || has(ops, code"inv")
    for (base, power) in powers
        size, side = abs(power), power > 0 ? above : below
        is_cheap = size == 1 || (size == 0.5 && has(ops, code"sqrt"))
        is_cheap |= size == 2 && (has(ops, code"square") || length(base) == 1)
        if size == 3 && has(ops, code"cube")
            push!(side, called!(ops, code"cube", base))
        elseif !isinteger(2power) || size > 16 || (has(ops, code"^") && (!is_cheap || (power < 0 && !divides)))
            push!(above, called!(ops, code"^", base, number(ops, power)))
        else
            isinteger(size) || push!(rooted, (copy(base), sign(power)))
            pairs = has(ops, code"square") ? fld(size, 2) : 0.0
            pairs > 0 && push!(squared, (copy(base), flipsign(pairs, power)))
            foreach(_ -> push!(side, copy(base)), 1:Int(floor(size - 2pairs)))
        end
    end
    for (code, inner) in ((code"square", squared), (code"sqrt", rooted))
        isempty(inner) && continue
        inverted = all(((_, power),) -> power < 0, inner)
        inverted && map!(((base, power),) -> (base, -power), inner, inner)
        push!(inverted ? below : above, called!(ops, code, product(ops, inner)))
    end
    return quotient(ops, above, below)
end

function quotient(ops::OperatorSet, above::Vector{Tree}, below::Vector{Tree})::Tree
    multiplied(parts) = isempty(parts) ? number(ops, 1.0) : foldl((a, b) -> called!(ops, code"*", a, b), parts)
    isempty(below) && return multiplied(above)
    if has(ops, code"inv") && (isempty(above) || !has(ops, code"/"))
        return multiplied(push!(above, called!(ops, code"inv", multiplied(below))))
    end
    return called!(ops, code"/", multiplied(above), multiplied(below))
end
