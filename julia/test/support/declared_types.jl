# Small problems over declared types, as a user of the core would state them.

export Number64, Phrase, cross3, distance, drawn_rows, grid, logic, miss, modular, task, triples, unwrapped, words
export wrong_bits

struct Number64
    n::Int
end
struct Word
    bits::UInt32
end
struct Phrase
    text::String
end
struct Triple
    data::Vector{Float64}
end

for Value in (Number64, Word, Phrase, Triple)
    @eval Base.hash(value::$Value, h::UInt) = hash(getfield(value, 1), h)
    @eval Base.:(==)(a::$Value, b::$Value) = getfield(a, 1) == getfield(b, 1)
end

unwrapped(value) = getfield(value, 1)
miss(prediction, target) = Float64(prediction != target)
distance(prediction, target) = sum(abs2, unwrapped(prediction) .- unwrapped(target))
wrong_bits(prediction, target) = count_ones(prediction.bits ⊻ target.bits) / 32

"Operators on a wrapper type, from functions of what it wraps."
function lifted(::Type{Value}, functions...) where {Value}
    lift(f::F) where {F} = (arguments...) -> Value(f(map(unwrapped, arguments)...))
    return [Operator("f$i", arity, lift(f)) for (i, (arity, f)) in enumerate(functions)]
end

function language_of(::Type{Value}, draw, functions...; hooks...) where {Value}
    sample = draw === nothing ? nothing : rng -> Value(draw(rng))
    domain = Domain(; type=Value, sample, to_plain=unwrapped, from_plain=Value, hooks...)
    return Language(domain, lifted(Value, functions...))
end

"The problem of finding `law` from its values on `rows`."
function task(language, law, rows, loss; rules=Rules(), options...)
    Value = language.domain.type
    X = [Value(row[j]) for row in vec(rows), j in eachindex(first(rows))]
    y = [Value(law(row...)) for row in vec(rows)]
    return Problem(language, Dataset(X, y); loss=Discrepancy(loss), rules, options...)
end

grid(ranges...) = collect(Iterators.product(ranges...))
drawn_rows(draw, columns, count) = (rng = Xoshiro(1); [[draw(rng) for _ in 1:columns] for _ in 1:count])

modular(::Val{m}) where {m} =
    language_of(Number64, rng -> rand(rng, 0:(m - 1)), (2, (a, b) -> mod(a + b, m)), (2, (a, b) -> mod(a * b, m)))

logic(constants, more...) = language_of(
    Number64, constants, (1, iszero), (2, (a, b) -> a != 0 && b != 0), (2, (a, b) -> a != 0 || b != 0), more...,
)

words(more...) = language_of(
    Word, rng -> rand(rng, Bool) ? rand(rng, 0x00000000:0x0000001f) : rand(rng, UInt32),
    (1, ~), (2, ⊻), (2, &), (2, |), (2, <<), (2, >>), more...;
    mutate=(rng, (; bits), _) ->
        Word(rand(rng, Bool) ? bits ⊻ (0x00000001 << rand(rng, 0:31)) : bits + rand(rng, (0x00000001, 0xffffffff))),
)

cross3(a, b) = [a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1]]

triples(more...) = language_of(
    Triple, rng -> randn(rng, 3), (2, +), (2, -), (2, (a, b) -> a .* b), (2, cross3), more...;
    scalars=value -> copy(value.data), with_scalars=(_, scalars) -> Triple(collect(scalars)),
)
