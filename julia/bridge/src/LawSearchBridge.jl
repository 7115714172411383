"Answers pysr_like's requests: plain data in, calls on the search core, plain data out."
module LawSearchBridge

include("wire/wire.jl")

end
