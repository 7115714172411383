"Stand-in. A pointer whose properties point at the fields of the C struct behind it."
module UnsafePointers

struct UnsafePtr{T} <: Ref{T}
    address::UInt
end

UnsafePtr{T}(pointer::Ptr) where {T} = UnsafePtr{T}(UInt(pointer))
UnsafePtr(pointer::Ptr{T}) where {T} = UnsafePtr{T}(pointer)

Base.pointer(p::UnsafePtr{T}) where {T} = Ptr{T}(getfield(p, :address))
Base.:(==)(p::UnsafePtr, other::Ptr) = pointer(p) == other
Base.String(p::UnsafePtr) = unsafe_string(Ptr{UInt8}(pointer(p)))
Base.Ptr{T}(p::UnsafePtr) where {T} = Ptr{T}(pointer(p))

Base.@constprop :aggressive @inline function Base.getproperty(p::UnsafePtr{T}, name::Symbol) where {T}
    offset = fieldoffset(T, Base.fieldindex(T, name))
    return UnsafePtr{fieldtype(T, name)}(pointer(p) + offset)
end

Base.setindex!(p::UnsafePtr, value, index::Integer=1) = unsafe_store!(pointer(p), value, index)

# `p[!]` is the stored value itself; `p[]` also makes a stored pointer ready to follow.
Base.getindex(p::UnsafePtr, ::typeof(!), index::Integer=1) = unsafe_load(pointer(p), index)
Base.getindex(p::UnsafePtr, index::Integer=1) = followable(p[!, index])

followable(value) = value
followable(value::Ptr) = UnsafePtr(value)
followable(value::Cstring) = UnsafePtr(pointer(value))

end
