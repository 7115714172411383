"Answers pysr_like's requests: plain data in, calls on the search core, plain data out."
module LawSearchBridge

using CRC32c: crc32c
using LawSearch

include("wire/wire.jl")
include("sources/sources.jl")
include("steps/steps.jl")
include("workload.jl")

keep_compiled(rehearse_sources)

end
