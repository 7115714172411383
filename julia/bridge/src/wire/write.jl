"A message ready to send. Packing comes first, so a value that is not plain leaves the stream clean."
struct Message
    packed::IOBuffer
    arrays::Vector{Any}
end

function Message(@nospecialize(value))
    message = Message(IOBuffer(), [])
    pack(message, value)
    return message
end

function write_message(stream::IO, message::Message)
    packed = take!(message.packed)
    write(stream, Int64(length(packed)))
    write(stream, packed)
    for array in message.arrays
        GC.@preserve array unsafe_write(stream, memory(array)...)
    end
    flush(stream)
end

function put_tagged(message, tag::UInt8, number)
    write(message.packed, tag)
    write(message.packed, hton(number))
end

"Start a string, list or map, with a one-byte header if `count` is small."
function put_header(message, short_tag::UInt8, long_tag::UInt8, count::Int)
    count < 16 && return write(message.packed, short_tag + UInt8(count))
    return put_tagged(message, long_tag, UInt32(count))
end

function put_extension(message, kind::UInt8, contents)
    put_tagged(message, 0xc9, UInt32(sizeof(contents)))
    write(message.packed, kind)
    write(message.packed, contents)
end

# One unspecialised method: a reply of a shape never seen before must not wait for the compiler.
function pack(message::Message, @nospecialize(value))::Nothing
    if value === nothing
        write(message.packed, 0xc0)
    elseif value isa Bool
        write(message.packed, value ? 0xc3 : 0xc2)
    elseif value isa Int64
        0 <= value < 128 ? write(message.packed, UInt8(value)) : put_tagged(message, 0xd3, value)
    elseif value isa Float64
        put_tagged(message, 0xcb, value)
    elseif value isa String
        put_header(message, 0xa0, 0xdb, sizeof(value))
        write(message.packed, value)
    elseif value isa UInt64
        put_tagged(message, 0xcf, value)
    elseif value isa Union{Int8,Int16,Int32,UInt8,UInt16,UInt32}
        pack(message, Int64(value))
    elseif value isa Integer
        put_extension(message, INTEGER_EXTENSION, string(value; base=16)::String)
    elseif value isa Union{AbstractFloat,AbstractIrrational}
        pack(message, Float64(value)::Float64)
    elseif value isa Complex
        put_extension(message, COMPLEX_EXTENSION, Float64[real(value), imag(value)])
    elseif value isa Union{AbstractString,Symbol,Char}
        pack(message, string(value) isa String ? string(value) : String(value))
    elseif value isa Union{Tuple,NamedTuple}
        pack_fields(message, value)
    elseif value isa AbstractDict
        pack_map(message, value)
    elseif value isa AbstractArray
        pack_array(message, value)
    else
        throw(NotPlain(typeof(value)))
    end
    return nothing
end

function pack_fields(message, @nospecialize(fields))
    named = fields isa NamedTuple
    put_header(message, named ? 0x80 : 0x90, named ? 0xdf : 0xdd, nfields(fields))
    for position in 1:nfields(fields)
        named && pack(message, fieldname(typeof(fields), position))
        pack(message, getfield(fields, position))
    end
end

function pack_map(message, entries)
    put_header(message, 0x80, 0xdf, length(entries))
    for (key, value) in entries
        key isa Union{AbstractString,Symbol} || throw(NotPlain(typeof(entries)))
        pack(message, key)
        pack(message, value)
    end
end

function pack_array(message, array)
    element = findfirst(==(eltype(array)), ELEMENT_TYPES)
    if element !== nothing
        put_extension(message, ARRAY_EXTENSION, Int64[element - 1, size(array)...])
        push!(message.arrays, convert(Array, array))
    elseif array isa AbstractVector
        put_header(message, 0x90, 0xdd, length(array))
        for item in array
            pack(message, item)
        end
    else
        pack(message, collect(Any, eachslice(array; dims=1)))
    end
end
