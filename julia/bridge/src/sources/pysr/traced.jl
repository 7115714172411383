"""
A number that records the arithmetic done on it, as a tree over `BUILTIN_OPERATORS`. A function
that branches on its value, or does anything but arithmetic, throws.
"""
struct Traced <: Real
    tree::Tree
end

const LONGEST_TRACE = 2000

Traced(x::Union{AbstractFloat,Integer,Rational,AbstractIrrational}) = Traced([constant(Float64(x))])
Base.promote_rule(::Type{Traced}, ::Type{<:Real}) = Traced
Base.promote_rule(::Type{<:AbstractIrrational}, ::Type{Traced}) = Traced
Base.promote_rule(::Type{Bool}, ::Type{Traced}) = Traced

# Base would compare the trees, and so send a branch the wrong way.
Base.:(==)(::Traced, ::Traced) = error("a traced number has no value")

function traced_call(position::Int, arguments::Traced...)
    tree = LawSearch.Node[]
    for argument in arguments
        append!(tree, argument.tree)
    end
    length(tree) < LONGEST_TRACE || error("the trace is too long")
    return Traced(push!(tree, call(position, length(arguments))))
end

"The tree of `f(arguments...)`, or `nothing` unless that is arithmetic on finite constants."
function trace(@nospecialize(f), arguments::Vector)
    tree = try
        convert(Traced, invokelatest(f, arguments...)).tree::Tree
    catch
        return nothing
    end
    return all(node -> node.kind != CONSTANT || isfinite(node.value::Float64), tree) ? tree : nothing
end

traced_variables(count::Int) = Traced[Traced([variable(i)]) for i in 1:count]
