# PythonCall loads this, and code that was compiled without its methods would be discarded.
import Dates

include("format.jl")
include("read.jl")
include("write.jl")
include("python.jl")
include("memory.jl")
include("listen.jl")
include("parsing.jl")
include("proxy.jl")
include("warm.jl")
