# Calling Python from any Julia thread. Requests run without Python's lock (the GIL).
#
# A thread that waits for the GIL cannot join a Julia garbage collection, so two threads that take
# it directly deadlock as soon as its holder allocates. They queue on a Julia lock first.

const PYTHON_TURN = ReentrantLock()
const GIL_ENSURE = Ref(C_NULL)
const GIL_RELEASE = Ref(C_NULL)
const WAS_STICKY = Bool[]

"PythonCall, looked up at run time: depending on it would start Python while precompiling."
pythoncall() = invokelatest(getglobal, Main, :PythonCall)::Module

function enter_python()::Cint
    lock(PYTHON_TURN)
    # The GIL belongs to a thread, so the task must not move while it holds it.
    push!(WAS_STICKY, current_task().sticky)
    current_task().sticky = true
    return ccall(GIL_ENSURE[], Cint, ())
end

function leave_python(state::Cint)
    # Finalizers that ran without the GIL have only queued their Python objects.
    collector = pythoncall().GC::Module
    isempty(getfield(collector.QUEUE, :items)) || collector.gc()
    ccall(GIL_RELEASE[], Cvoid, (Cint,), state)
    current_task().sticky = pop!(WAS_STICKY)
    unlock(PYTHON_TURN)
    return nothing
end

"Send PythonCall's own `GIL.@lock`, which users write, through the queue too."
function queue_for_the_gil()
    api = (pythoncall().C::Module).POINTERS
    GIL_ENSURE[] = getfield(api, :PyGILState_Ensure)::Ptr{Cvoid}
    GIL_RELEASE[] = getfield(api, :PyGILState_Release)::Ptr{Cvoid}
    setfield!(api, :PyGILState_Ensure, @cfunction(enter_python, Cint, ()))
    setfield!(api, :PyGILState_Release, @cfunction(leave_python, Cvoid, (Cint,)))
end

"Run `f()` holding the GIL, if Python is the host."
function with_python(@nospecialize(f))
    GIL_ENSURE[] == C_NULL && return f()
    state = enter_python()
    try
        return f()
    finally
        leave_python(state)
    end
end

"The Python object that `Pickled.of` turned into `pickled`."
python_object(pickled::Vector{UInt8}) = with_python() do
    python = pythoncall()
    python.pyimport("pickle").loads(python.pybytes(pickled))
end

"The variables of the Python function that `jl` calls `name`, pickled by pysr_like/engine/callbacks.py."
function serve(::Val{:variables}, request::Request)
    with_python() do
        python, f = pythoncall(), getglobal(Main, Symbol(request["name"]::String))
        return python.pybytes(Vector{UInt8}, python.pyimport("pysr_like.engine.callbacks").pickled_variables(f))
    end
end
