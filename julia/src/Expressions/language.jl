"""
A value type and the hooks that the search needs of it. The hooks are untyped fields, so that the
search is compiled once for all types.

- `sample(rng)`: a new constant. Without it, trees hold no constants.
- `mutate(rng, value, temperature)`: a nearby constant.
- `is_valid(value)`: false ends an evaluation.
- `scalars(value)` and `with_scalars(value, vector)`: the real numbers in a value, for tuning.
- `to_plain(value)` and `from_plain(data)`: the value as numbers, strings and lists.
"""
Base.@kwdef struct Domain
    type::Type
    sample::Any = nothing
    mutate::Any = nothing
    is_valid::Any = nothing
    scalars::Any = nothing
    with_scalars::Any = nothing
    to_plain::Any = identity
    from_plain::Any = identity
end

"The domain of a real or complex floating-point type."
function numbers(::Type{T}) where {T<:Number}
    return Domain(;
        type=T,
        sample=rng -> randn(rng, T),
        mutate=(rng, x, temperature) -> T(x * (1 + temperature * randn(rng, T))),
        is_valid=T <: Real ? nothing : isfinite,
        scalars=x -> T <: Real ? Float64[x] : Float64[real(x), imag(x)],
        with_scalars=(_, parts) -> T <: Real ? T(parts[1]) : T(parts[1], parts[2]),
        from_plain=x -> T(x),
    )
end

is_real(domain::Domain) = domain.type === Float64 || domain.type === Float32

"The values and operators that equations are written in."
struct Language
    domain::Domain
    operators::Vector{Operator}
    "The first error that each operator threw. Such candidates are invalid, and the search goes on."
    failures::Dict{String,Any}
    lock::ReentrantLock
end

Language(domain::Domain, operators) = Language(domain, collect(Operator, operators), Dict(), ReentrantLock())

"`f()`, or `nothing` if the user's code in it throws. The failure is recorded under `source`."
@inline function guarded(f::F, language::Language, source::String) where {F}
    try
        return f()
    catch error
        return record_failure!(language, source, error)
    end
end

function record_failure!(language::Language, source::String, @nospecialize error)
    error isa Union{InterruptException,OutOfMemoryError} && throw(error)
    @lock language.lock get!(language.failures, source, error)
    return nothing
end

"The position of the built-in operator with this code in the language, or 0."
position_of(language::Language, code::Int) = something(findfirst(op -> op.code == code, language.operators), 0)

call(language::Language, position::Int) = call(position, language.operators[position].arity)

"Whether the operators can write sums of products."
function has_arithmetic(language::Language)
    is_given(code) = position_of(language, code) != 0
    return is_given(code"*") && (is_given(code"+") || is_given(code"-"))
end

"Whether the node at `i` is the exponent of a power."
function is_exponent(language::Language, tree::Tree, i::Int)
    return i < length(tree) && tree[i + 1].kind == CALL && language.operators[tree[i + 1].index].code == code"^"
end

"A constant in the precision of a real language."
real_constant(language::Language, x::Float64) = constant(language.domain.type === Float32 ? Float32(x) : x)

with_real(language::Language, node::Node, x::Float64) = with_value(node, real_constant(language, x).value)

"The tree with one value for all levels in each constant."
function pooled(language::Language, tree::Tree)
    return Node[is_by_level(node) ? with_real(language, node, real_value(node)) : node for node in tree]
end
