# A formula as a short tree in the user's operators. A call of an operator that they lack has
# position 0, and spoils the whole tree.

"The formula in the user's operators, or `nothing` if they cannot express it."
function tree_of(words::Vocabulary, formula::Sum)
    tree = written(words, formula)
    return any(node -> node.kind == CALL && node.index == 0, tree) ? nothing : tree
end

number(words::Vocabulary, x::Float64) = [constant(words.language.domain.type === Float32 ? Float32(x) : x)]

# These take over their first argument.
called!(words::Vocabulary, code::Int, a::Tree) = push!(a, call(words.positions[code], 1))
called!(words::Vocabulary, code::Int, a::Tree, b::Tree) = push!(append!(a, b), call(words.positions[code], 2))

"Whether the term is written with a number, which can carry its sign for nothing."
function shows_number(words::Vocabulary, t::Term)
    return !is_unit(t) || all(f -> f.power < 0 && !is_free(f), t.factors) && (is_constant(t) || !has(words, code"inv"))
end

function written(words::Vocabulary, sum::Sum)::Tree
    isempty(sum) && return number(words, 0.0)
    lead = something(findfirst(t -> t.coefficient > 0, sum), findfirst(t -> shows_number(words, t), sum), 1)
    tree = written(words, sum[lead], sum[lead].coefficient)
    for (i, t) in enumerate(sum)
        i == lead && continue
        subtracts = has(words, code"-") && (t.coefficient < 0 || !has(words, code"+"))
        part = written(words, t, subtracts ? -t.coefficient : t.coefficient)
        called!(words, subtracts ? code"-" : code"+", tree, part)
    end
    return tree
end

function written(words::Vocabulary, t::Term, coefficient::Float64)::Tree
    powers = Tuple{Tree,Float64}[]
    for f in t.factors
        # A difference takes a minus sign by changing its order.
        is_difference = f.origin == GROUP && any(part -> part.coefficient < 0, f.arguments[1])
        flips = coefficient == -1 && is_difference && isodd(f.power)
        flips && (coefficient = 1.0)
        push!(powers, (flips ? written(words, scale!(clone(f.arguments[1]), -1.0)) : written_base(words, f), f.power))
    end
    if coefficient == -1 && has(words, code"neg") && !shows_number(words, t)
        return called!(words, code"neg", product(words, merge_real_powers!(words, powers)))
    end
    coefficient == 1 || pushfirst!(powers, (number(words, coefficient), 1.0))
    return product(words, merge_real_powers!(words, powers))
end

function written_base(words::Vocabulary, f::Factor)::Tree
    f.origin == COLUMN && return [variable(f.index)]
    tree = written(words, f.arguments[1])
    foreach(i -> append!(tree, written(words, f.arguments[i])), 2:length(f.arguments))
    return f.origin == GROUP ? tree : push!(tree, call(f.index, length(f.arguments)))
end

"Without `^`, real powers go into the term's one exponential: `exp(p * log(x) + ...)`."
function merge_real_powers!(words::Vocabulary, powers::Vector{Tuple{Tree,Float64}})
    is_real_power((_, power)) = !isinteger(has(words, code"sqrt") ? 2power : power)
    (has(words, code"^") || !any(is_real_power, powers)) && return powers
    exponential = call(words.positions[code"exp"], 1)
    parts = Tree[]
    filter!(powers) do (base, power)
        if is_real_power((base, power))
            push!(parts, called!(words, code"*", number(words, power), called!(words, code"log", base)))
        elseif base[end] === exponential && power == 1
            push!(parts, base[1:(end - 1)])
        else
            return true
        end
        return false
    end
    return push!(powers, (push!(foldl((a, b) -> called!(words, code"+", a, b), parts), exponential), 1.0))
end

"A product of powers, with all its squares under one `square` and its roots under one `sqrt`."
function product(words::Vocabulary, powers::Vector{Tuple{Tree,Float64}})::Tree
    above, below = Tree[], Tree[]
    squared, rooted = Tuple{Tree,Float64}[], Tuple{Tree,Float64}[]
    divides = has(words, code"/") || has(words, code"inv")
    for (base, power) in powers
        size, side = abs(power), power > 0 ? above : below
        is_cheap = size == 1 || (size == 0.5 && has(words, code"sqrt"))
        is_cheap |= size == 2 && (has(words, code"square") || length(base) == 1)
        if size == 3 && has(words, code"cube")
            push!(side, called!(words, code"cube", base))
        elseif !isinteger(2power) || size > 16 || (has(words, code"^") && (!is_cheap || (power < 0 && !divides)))
            push!(above, called!(words, code"^", base, number(words, power)))
        else
            isinteger(size) || push!(rooted, (copy(base), sign(power)))
            pairs = has(words, code"square") ? fld(size, 2) : 0.0
            pairs > 0 && push!(squared, (copy(base), flipsign(pairs, power)))
            foreach(_ -> push!(side, copy(base)), 1:Int(floor(size - 2pairs)))
        end
    end
    for (code, inner) in ((code"square", squared), (code"sqrt", rooted))
        isempty(inner) && continue
        inverted = all(((_, power),) -> power < 0, inner)
        inverted && map!(((base, power),) -> (base, -power), inner, inner)
        push!(inverted ? below : above, called!(words, code, product(words, inner)))
    end
    return quotient(words, above, below)
end

function quotient(words::Vocabulary, above::Vector{Tree}, below::Vector{Tree})::Tree
    multiplied(parts) = isempty(parts) ? number(words, 1.0) : foldl((a, b) -> called!(words, code"*", a, b), parts)
    isempty(below) && return multiplied(above)
    if has(words, code"inv") && (isempty(above) || !has(words, code"/"))
        return multiplied(push!(above, called!(words, code"inv", multiplied(below))))
    end
    return called!(words, code"/", multiplied(above), multiplied(below))
end
