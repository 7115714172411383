"Pass a request through the wire as Python would, for precompile workloads and tests."
function rehearse(name::String; fields...)
    reply = through_a_file(answer, Message((name, NamedTuple(fields))))
    return through_a_file(read_message, reply)
end

# A file gives the same stream type as the engine's socket.
through_a_file(reader, message::Message) = mktemp() do _, stream
    write_message(stream, message)
    reader(seekstart(stream))
end

"""
While precompiling, run `workload()` and keep all that it compiles. Left alone, Julia drops the
methods of other packages that are reached only by dynamic dispatch.
"""
function keep_compiled(@nospecialize(workload))
    ccall(:jl_generating_output, Cint, ()) == 1 || return nothing
    @static if VERSION >= v"1.12"
        ccall(:jl_tag_newly_inferred_enable, Cvoid, ())
        invokelatest(workload)
        ccall(:jl_tag_newly_inferred_disable, Cvoid, ())
    else
        inferred = (isdefined(Base, :newly_inferred) ? Base : Core.Compiler).newly_inferred
        before = length(inferred)
        invokelatest(workload)
        for code in inferred[(before + 1):end]
            Base.isdispatchtuple(code.def.specTypes) && precompile(code.def.specTypes)
        end
    end
    return nothing
end

function rehearse_wire()
    rehearse("echo"; scalars=Any[nothing, true, -1, 1.0, 1.0f0, im, "a", :a, big(2)^70, UInt(1)])
    for T in ELEMENT_TYPES
        rehearse("echo"; vector=zeros(T, 1), matrix=zeros(T, 1, 1))
    end
    rehearse("echo"; rows=[Request("a" => [Any[1]])], names=["a"])
    rehearse("shrink")
    operands = [(; kind="main"), (; kind="plain", value="1 + 1")]
    rehearse("jl"; recipe=(; kind="seval", id="", operands))
    rehearse_effects()
    precompile(listen, (Int,))
    precompile(flush, (Base.PipeEndpoint,))
end

keep_compiled(rehearse_wire)
