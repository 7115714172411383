# A message is its length in 8 little-endian bytes, that many bytes of MessagePack, and then the
# raw column-major contents of each array it mentions. pysr_like/engine/wire.py is the other end.

const Request = Dict{String,Any}

# MessagePack extension types.
const ARRAY_EXTENSION = 0x01
const COMPLEX_EXTENSION = 0x02
const INTEGER_EXTENSION = 0x03

"An array names its element type by position here."
const ELEMENT_TYPES = DataType[
    Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
    Float16, Float32, Float64, ComplexF32, ComplexF64,
]

"A value that the wire cannot carry."
struct NotPlain <: Exception
    type::Type
end

Base.showerror(io::IO, error::NotPlain) = print(io, "a ", error.type, " is not plain data")
