# Every built-in operator as a Julia function of numbers, traced numbers and `ValidVector`s.

const BASE_SPELLINGS = Dict("neg" => :-, "greater" => :>, "greater_equal" => :>=, "less" => :<, "less_equal" => :<=)

"Each way to put at least one `ValidVector` among `arity` arguments."
function vector_signatures(arity::Int)
    mixes = Iterators.product(fill((ValidVector, Number), arity)...)
    return [mix for mix in mixes if ValidVector in mix]
end

function define_methods(f, operator::Operator)
    names = [Symbol(:x, i) for i in 1:(operator.arity)]
    @eval $f($((:($name::Traced) for name in names)...)) = traced_call($(operator.code), $(names...))
    for types in vector_signatures(operator.arity)
        arguments = (:($name::$type) for (name, type) in zip(names, types))
        @eval $f($(arguments...)) = rowwise_builtin($f, $(operator.code), $(names...))
    end
end

function define_own(name::Symbol, operator::Operator)
    names = [Symbol(:x, i) for i in 1:(operator.arity)]
    @eval function $name($((:($x::Number) for x in names)...))
        arguments = promote($(names...))
        return arguments[1] isa Traced ? $name(arguments...) : $(operator.f)(map(float, arguments)...)
    end
    @eval export $name
    define_methods(name, operator)
end

for operator in BUILTIN_OPERATORS
    name = Symbol(operator.name)
    Base.isexported(Base, name) ? define_methods(:(Base.$name), operator) : define_own(name, operator)
    haskey(BASE_SPELLINGS, operator.name) && define_methods(:(Base.$(BASE_SPELLINGS[operator.name])), operator)
end

for name in ("log", "log2", "log10", "log1p", "sqrt", "asin", "acos", "acosh", "atanh")
    define_own(Symbol("safe_", name), builtin(name, 1))
end
for (name, symbol) in (:safe_pow => "^", :pow => "^", :plus => "+", :sub => "-", :mult => "*")
    define_own(name, builtin(symbol, 2))
end

# Whole powers keep units, and are far quicker as products.
function whole_power(x, n::Integer)
    n in 1:4 || return x^Float64(n)
    return n == 1 ? x : n == 2 ? square(x) : n == 3 ? cube(x) : square(square(x))
end
Base.:^(x::Union{Traced,ValidVector{<:AbstractVector{<:Number}}}, n::Integer) = whole_power(x, n)
Base.:^(x::Traced, n::Rational) = x^Float64(n)
Base.:^(::Irrational{:ℯ}, x::ValidVector) = exp(x)
Base.:+(x::ValidVector) = x

for f in Symbol.(split("abs2 real imag conj angle exp2 exp10 expm1 sec csc cot sech csch coth sinpi cospi sind cosd"))
    @eval Base.$f(x::ValidVector) = rowwise($f, x)
end
for f in (:atan, :hypot, :rem, :copysign), (A, B) in vector_signatures(2)
    @eval Base.$f(x::$A, y::$B) = rowwise($f, x, y)
end
# A parameter of a user's type is no `Number`.
for f in (:+, :-, :*, :/)
    @eval Base.$f(x::ValidVector{Vector{V}}, y::V) where {V<:DeclaredValue} = rowwise($f, x, y)
    @eval Base.$f(x::V, y::ValidVector{Vector{V}}) where {V<:DeclaredValue} = rowwise($f, x, y)
end
