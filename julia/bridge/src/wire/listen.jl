"""
    serve(::Val{name}, request::Request)

Answer the request called `name` with plain data. Each folder adds its own methods.
"""
function serve end

"Raised from Python, in mid-request, to cut a step short."
const STOP = Threads.Atomic{Bool}(false)

serve(::Val{:echo}, request::Request) = request

serve(::Val{:shrink}, ::Request) = shrink()

"Answer requests on the socket `descriptor` until Python closes it."
function listen(descriptor::Int)
    queue_for_the_gil()
    add_ballast()
    Base.cumulative_compile_timing(true)
    requests, replies = fdio(descriptor), fdio(descriptor)
    write_message(replies, Message(Request("value" => Sys.total_memory())))
    while !eof(requests)
        write_message(replies, answer(requests))
        SHRINK_AFTER_REPLY[] && shrink()
    end
end

@noinline function answer(requests::IO)
    name, request = read_message(requests)::Vector{Any}
    try
        # Requests define methods that later requests call.
        value = invokelatest(serve, Val(Symbol(name::String)), request)
        return invokelatest(Message, setindex!(Request(), value, "value"))::Message
    catch error
        return Message(invokelatest(failure, error, catch_backtrace()))
    finally
        flush(stdout)
    end
end

"The reply to a request that threw."
failure(@nospecialize(error), backtrace) = Request("fault" => sprint(showerror, error, backtrace))
failure(error::InputError, _) = Request("refusal" => sprint(showerror, error))
