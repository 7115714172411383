# Values of a user's type, to and from the plain data that Python and checkpoints hold.
# Nothing here specialises on the user's types, so none of it is compiled during a fit.

@nospecialize

plain_fields(value) = Any[as_plain(getfield(value, i)) for i in 1:nfields(value)]

function as_plain(x)
    x isa Union{Nothing,Bool,Int,Float64,ComplexF64,String} && return x
    x isa Integer && return typemin(Int) <= x <= typemax(Int) ? Int(x) : BigInt(x)
    x isa Base.IEEEFloat && return Float64(x)
    x isa Complex{<:Base.IEEEFloat} && return ComplexF64(x)
    x isa Union{AbstractString,AbstractChar,Symbol,BigFloat} && return string(x)
    x isa Enum && return Int(x)
    x isa AbstractArray{<:WireNumber} && isconcretetype(eltype(x)) && return Array(x)
    x isa AbstractArray && ndims(x) > 1 && return Any[as_plain(row) for row in eachslice(x; dims=1)]
    if x isa Union{AbstractArray,AbstractSet,AbstractDict,Tuple,NamedTuple,Pair}
        items = Any[]
        for item in x
            push!(items, as_plain(item))
        end
        return items
    end
    # The name tells apart the structs that a Union or an abstract field may hold.
    return Dict{String,Any}("type" => String(nameof(typeof(x))), "fields" => plain_fields(x))
end

const WireNumber = Union{Bool,Base.BitInteger64,Float32,Float64,ComplexF32,ComplexF64}

struct NotConvertible <: Exception
    message::String
end
Base.showerror(io::IO, error::NotConvertible) = print(io, error.message)

refuse(T, x) = throw(NotConvertible("$(first(repr(x), 60)) is not a `$(type_name(T))`"))

"Make a `T` from plain data. `home` is the module in which to look for a struct by name."
function read_plain(T::Type, x, home::Module)
    if x isa Dict{String,Any} && length(x) == 2 && haskey(x, "type") && haskey(x, "fields")
        return read_fields(named_struct(T, x["type"], home), x["fields"], home)
    end
    x isa T && return x
    T isa Union && return read_union(T, x, home)
    T <: Number && x isa Number && return convert(T, x)
    T <: BigFloat && x isa String && return parse(BigFloat, x)
    T <: Union{AbstractString,Symbol} && return x isa String ? T(x) : refuse(T, x)
    T <: AbstractChar && return x isa String && length(x) == 1 ? T(x[1]) : refuse(T, x)
    T <: Enum && return T(x)
    T <: AbstractArray && return read_array(T, x, home)
    T <: Union{AbstractSet,AbstractDict} && return T(read_array(Vector{eltype(T)}, x, home))
    T <: NTuple{<:Any,Any} && !isconcretetype(T) && x isa AbstractVector && return convert(T, Tuple(x))
    isstructtype(T) && fieldcount(T) > 0 && return read_fields(T, x, home)
    return refuse(T, x)
end

function named_struct(T::Type, name::String, home::Module)
    for member in Base.uniontypes(T)
        isconcretetype(member) && nameof(member) === Symbol(name) && return member
    end
    found = isdefined(home, Symbol(name)) ? getglobal(home, Symbol(name)) : nothing
    return found isa DataType && found <: T ? found : refuse(T, name)
end

function read_union(T::Union, x, home::Module)
    for member in Base.uniontypes(T)
        try
            return read_plain(member, x, home)
        catch error
            error isa Union{NotConvertible,InexactError} || rethrow()
        end
    end
    return refuse(T, x)
end

function read_array(T::Type, x, home::Module)
    x isa AbstractDict && return read_array(T, Any[Any[k, v] for (k, v) in x], home)
    x isa AbstractArray || refuse(T, x)
    if T <: AbstractMatrix && x isa Vector{Any} && all(row -> row isa AbstractVector, x)
        x = stack(x; dims=1)
    end
    T <: AbstractArray{<:Any,ndims(x)} || T isa UnionAll || refuse(T, x)
    array = Array{eltype(T)}(undef, size(x))
    for i in 1:length(x)
        array[i] = read_plain(eltype(T), x[i], home)
    end
    return convert(T, array)
end

function read_fields(T::Type, x, home::Module)
    count = fieldcount(T)
    if x isa Dict{String,Any}
        x = Any[haskey(x, string(name)) ? x[string(name)] : refuse(T, x) for name in fieldnames(T)]
    end
    if !(x isa AbstractVector && length(x) == count)
        throw(NotConvertible("$(first(repr(x), 60)) is not a sequence of the $count fields of `$(type_name(T))`"))
    end
    fields = Any[read_plain(fieldtype(T, i), x[i], home) for i in 1:count]
    T <: Tuple && return Tuple(fields)
    return T <: NamedTuple ? T(Tuple(fields)) : T(fields...)
end

"A cell of the user's table is the lone field itself, or a sequence of all the fields."
function read_cell(V::Type, cell, home::Module)
    return read_fields(V, fieldcount(V) == 1 ? Any[cell] : cell, home)
end

@specialize
