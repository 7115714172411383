# Trying the user's functions before a search, and wording what goes wrong.

"Julia's message for an error, without the stack, the candidate methods or our module's name."
function explain(@nospecialize(error))
    error isa LoadError && return explain(error.error)
    # A Python exception prints itself through Python.
    message = with_python(() -> invokelatest(sprint, showerror, error))::String
    message = first(split(message, r"\n+(Closest candidates|Stacktrace|Suggestion|The (function|type) `)"))
    return first(replace(message, r" in `(Main\.)?UserCode`" => "", r"(Main\.)?UserCode\." => ""), 600)
end

"Call a function of the user's, and blame `argument` if it throws."
function probe(argument::String, @nospecialize(f), @nospecialize(arguments...))
    try
        return invokelatest(f, arguments...)
    catch error
        throw(InputError(argument, explain(error)))
    end
end

type_name(@nospecialize(T)) = replace(invokelatest(string, T), r"(Main\.)?UserCode\." => "")

function expect(argument::String, @nospecialize(value), @nospecialize(T::Type))
    value isa T && return value
    throw(InputError(argument, must_return(T, value)))
end

function must_return(@nospecialize(T::Type), @nospecialize(value))
    return "must return `$(type_name(T))`, not `$(type_name(typeof(value)))`."
end

"The value of `source`, which must be callable with one of `counts` arguments."
function function_of(parent::Module, source::Source, signature::String, counts::Int...)
    f = value_of(parent, source)
    for count in counts
        accepts(f, count) && return f
    end
    throw(InputError(source.argument, "must be a callable that takes $signature."))
end

"Whether `f` has a method of `count` arguments, of whatever types."
function accepts(@nospecialize(f), count::Int)
    return !isempty(invokelatest(methods, f, NTuple{count,Any}))
end

"Lists of `count` arguments that start at each of the `examples` in turn."
argument_lists(examples::Vector{Any}, count::Int) =
    [Any[examples[mod1(start + 3k, length(examples))] for k in 0:(count - 1)] for start in eachindex(examples)]

struct Thrown
    error::Any
end

function attempt(@nospecialize(f), arguments::Vector{Any})
    try
        return invokelatest(f, arguments...)
    catch error
        return Thrown(error)
    end
end

"""
The results of `f` on each list of arguments. It may throw on some, which in a search makes a
candidate invalid. If it throws on all, for more than being out of its domain, `argument` is at fault.
"""
function tried(argument::String, label::String, @nospecialize(f), lists::Vector{Vector{Any}}, @nospecialize(returns))
    outcomes = Any[]
    for arguments in lists
        outcome = attempt(f, arguments)
        # Such as `log(x) = log(abs(x))`, where the definition hides the function that it means to call.
        outcome isa Thrown && outcome.error isa StackOverflowError &&
            throw(InputError(argument, label * "calls itself without end. Write `Base.name` for what it hides."))
        push!(outcomes, outcome)
    end
    results = filter(outcome -> !(outcome isa Thrown), outcomes)
    if isempty(results) && !any(outcome -> outcome.error isa DomainError, outcomes)
        throw(InputError(argument, label * explain(outcomes[1].error) * precision_hint(f, lists[1])))
    end
    for result in results
        result isa returns || throw(InputError(argument, label * must_return(returns, result)))
    end
    return results
end

"PySR computes in Float32 by default, and some source says so in its types."
function precision_hint(@nospecialize(f), arguments::Vector{Any})
    takes(T) = invokelatest(hasmethod, f, NTuple{length(arguments),T})
    needs_single = arguments[1] isa Float64 && takes(Float32) && !takes(Float64)
    return needs_single ? ". It is written for Float32: pass precision=32." : ""
end
