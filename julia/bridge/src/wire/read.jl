"Read one message. Arrays go straight from `stream` into their final memory."
function read_message(stream::IO)
    packed = read!(stream, Vector{UInt8}(undef, read(stream, Int64)))
    return unpack(IOBuffer(packed), stream)
end

read_big_endian(packed, ::Type{T}) where {T} = ntoh(read(packed, T))

"Read an unsigned integer of `2^log_width` bytes."
function read_unsigned(packed, log_width)
    value = UInt64(0)
    for _ in 1:(1 << log_width)
        value = value << 8 | read(packed, UInt8)
    end
    return value
end

function read_signed(packed, log_width)
    spare_bits = 64 - (8 << log_width)
    return signed(read_unsigned(packed, log_width) << spare_bits) >> spare_bits
end

read_size(packed, log_width) = Int(read_unsigned(packed, log_width))

function unpack(packed::IOBuffer, stream::IO)::Any
    tag = read(packed, UInt8)
    tag < 0x80 && return Int(tag)
    tag < 0x90 && return unpack_map(packed, stream, Int(tag - 0x80))
    tag < 0xa0 && return unpack_list(packed, stream, Int(tag - 0x90))
    tag < 0xc0 && return String(read(packed, Int(tag - 0xa0)))
    tag == 0xc0 && return nothing
    tag < 0xc4 && return tag == 0xc3
    tag < 0xc7 && return read(packed, read_size(packed, tag - 0xc4))
    tag < 0xca && return unpack_extension(packed, stream, read_size(packed, tag - 0xc7))
    tag == 0xca && return Float64(read_big_endian(packed, Float32))
    tag == 0xcb && return read_big_endian(packed, Float64)
    if tag < 0xd0
        value = read_unsigned(packed, tag - 0xcc)
        return value <= typemax(Int64) ? Int64(value) : value
    end
    tag < 0xd4 && return read_signed(packed, tag - 0xd0)
    tag < 0xd9 && return unpack_extension(packed, stream, 1 << (tag - 0xd4))
    tag < 0xdc && return String(read(packed, read_size(packed, tag - 0xd9)))
    tag < 0xde && return unpack_list(packed, stream, read_size(packed, tag - 0xdb))
    tag < 0xe0 && return unpack_map(packed, stream, read_size(packed, tag - 0xdd))
    return Int(tag % Int8)
end

unpack_list(packed, stream, count) = Any[unpack(packed, stream) for _ in 1:count]

function unpack_map(packed, stream, count)
    entries = Request()
    for _ in 1:count
        key = unpack(packed, stream)::String
        entries[key] = unpack(packed, stream)
    end
    return entries
end

function unpack_extension(packed, stream, bytes)
    kind = read(packed, UInt8)
    kind == COMPLEX_EXTENSION && return complex(read(packed, Float64), read(packed, Float64))
    kind == INTEGER_EXTENSION && return parse(BigInt, String(read(packed, bytes)); base=16)
    element = ELEMENT_TYPES[read(packed, Int64) + 1]
    shape = Int[read(packed, Int64) for _ in 2:(bytes ÷ 8)]
    array = Array{element,length(shape)}(undef, shape...)
    GC.@preserve array unsafe_read(stream, memory(array)...)
    return array
end

"Where an array of any element type keeps its contents, and how many bytes they take."
memory(@nospecialize(array)) = (Ptr{UInt8}(pointer(array)::Ptr), UInt(sizeof(array)::Int))
