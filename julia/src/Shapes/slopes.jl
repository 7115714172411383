# A tree in the built-in operators alone, and the tree of its slope.

"A tree that stands for a number, so that the operators' own `slopes` write their derivatives."
struct Symbolic
    tree::Tree
end

Symbolic(x::Real) = Symbolic([constant(Float64(x))])
Symbolic(x::Symbolic) = x

"Bodies that repeat an argument can grow without limit when nested. A longer tree counts as having no value."
const LONGEST_TREE = 2000

function symbolic(code::Integer, arguments::AbstractVector{Symbolic})
    tree = push!(foldl((nodes, a) -> append!(nodes, a.tree), arguments; init=Tree()), call(code, length(arguments)))
    return length(tree) > LONGEST_TREE ? Symbolic(NaN) : Symbolic(tree)
end

for f in (:-, :inv, :sqrt, :exp, :log, :sin, :cos, :sinh, :cosh, :sign)
    @eval Base.$f(x::Symbolic) = symbolic($(builtin(f == :- ? "neg" : String(f), 1).code), [x])
end

let names = Dict(:> => "greater", :>= => "greater_equal", :< => "less", :<= => "less_equal")
    for f in (:+, :-, :*, :/, :^, keys(names)...), (A, B) in ((Symbolic, Symbolic), (Symbolic, Real), (Real, Symbolic))
        (; code) = builtin(get(names, f, String(f)), 2)
        @eval Base.$f(a::$A, b::$B) = symbolic($code, [Symbolic(a), Symbolic(b)])
    end
end

Symbolic(sum::Sum)::Symbolic = foldl((total, t) -> total + Symbolic(t), sum; init=Symbolic(0))
Symbolic(t::Term)::Symbolic = foldl((total, f) -> total * Symbolic(f)^f.power, t.factors; init=Symbolic(t.coefficient))

function Symbolic(f::Factor)::Symbolic
    f.origin == COLUMN && return Symbolic([variable(f.index)])
    return f.origin == GROUP ? Symbolic(f.arguments[1]) : symbolic(f.index, Symbolic[Symbolic(a) for a in f.arguments])
end

"The tree with `inputs` for its variables and bodies for the user's operators. An unprovable one has no value."
function inlined(tree::Tree, inputs::AbstractVector{Symbolic}, operators::Vector{Operator}, bodies::Dict{Int,Tree})
    return only(fold(Symbolic, tree) do node, below
        node.kind == VARIABLE && return inputs[node.index]
        node.kind == CALL || return Symbolic(real_value(node))
        operators[node.index].code in PROVABLE && return symbolic(operators[node.index].code, below)
        haskey(bodies, node.index) || return Symbolic(NaN)
        return inlined(bodies[node.index], collect(below), BUILTIN_OPERATORS, Dict{Int,Tree}())
    end)::Symbolic
end

"The slope in one column of a tree of built-ins."
function slope_of(tree::Tree, column::Int)
    # A part without the column has no slope at all, since 0 times a slope that is not finite would not be 0.
    _, slope = only(fold(Pair{Symbolic,Union{Nothing,Symbolic}}, tree) do node, below
        is_column = node.kind == VARIABLE && node.index == column
        node.kind == CALL || return Symbolic([node]) => is_column ? Symbolic(1) : nothing
        arguments, total = Symbolic[first(pair) for pair in below], nothing
        value = symbolic(node.index, arguments)
        for (k, (_, inner)) in enumerate(below)
            inner === nothing && continue
            part = Symbolic(BUILTIN_OPERATORS[node.index].properties.slopes[k](value, arguments...))::Symbolic * inner
            total = total === nothing ? part : total + part
        end
        return value => total
    end)
    return something(slope, Symbolic(0)).tree
end
