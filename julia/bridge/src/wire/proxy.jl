# The engine's side of `pysr_like.jl`. Python sends recipes, which say how to make a value, so any
# engine can stand in for the one that first made it.

"Results that Python holds a handle to, by the identity of their recipe."
const KEPT = Dict{String,Any}()

include("mentions.jl")
include("effects.jl")

function cook(recipe::Request)
    kind = recipe["kind"]::String
    kind == "main" && return Main
    kind == "plain" && return recipe["value"]
    # A checkpoint holds nothing in place of a Python object.
    kind == "python" && return isnothing(recipe["value"]) ? nothing : python_object(recipe["value"])
    id = recipe["id"]::String
    haskey(KEPT, id) && return KEPT[id]
    operands = Any[cook(operand) for operand in recipe["operands"]::Vector{Any}]
    haskey(recipe, "random") && restore_random(recipe["random"])
    result = invokelatest(act, Val(Symbol(kind)), operands)
    is_plain(result) || (KEPT[id] = result)
    return result
end

act(::Val{:tuple}, items) = Tuple(items)
act(::Val{:list}, items) = map(identity, items)
act(::Val{:dict}, pairs) = Dict(map(identity, pairs))
act(::Val{:seval}, (scope, source)) = Core.eval(scope, parse_program(source, "seval"))
act(::Val{:get}, (owner, name)) = getproperty(owner, Symbol(name))
act(::Val{:has}, (owner, name)) = (owner isa Module ? isdefined : hasproperty)(owner, Symbol(name))
act(::Val{:show}, (value,)) = repr(value)
act(::Val{:equal}, (left, right)) = left == right
act(::Val{:length}, (collection,)) = length(collection)
act(::Val{:collect}, (collection,)) = collect(Any, collection)

"The name under which `Main` knows a function, if it has one."
function act(::Val{:name}, (f,))
    is_named = f isa Function && isdefined(Main, nameof(f)) && getglobal(Main, nameof(f)) === f
    return is_named && !startswith(String(nameof(f)), '#') ? String(nameof(f)) : nothing
end

# As in juliacall, Python counts the items of a sequence from zero.
function act(::Val{:item}, (collection, key))
    collection isa Union{AbstractVector,Tuple} || return collection[key]
    return collection[(key < 0 ? lastindex(collection) + 1 : firstindex(collection)) + key]
end

function act(::Val{:set}, (owner, name, value))
    if owner isa Module
        Core.eval(owner, :(global $(Symbol(name)) = $(QuoteNode(value))))
    else
        setproperty!(owner, Symbol(name), value)
    end
    return nothing
end

"Python functions that were pickled together, and so share their variables."
function act(::Val{:set_functions}, (names, functions))
    for (name, f) in zip(names, something(functions, Iterators.repeated(nothing)))
        act(Val(:set), (Main, name, f))
    end
    return nothing
end

function act(::Val{:call}, (f, arguments, keywords))
    return f(arguments...; (Symbol(name) => value for (name, value) in keywords)...)
end

function is_plain(@nospecialize(value))
    value isa Array && return eltype(value) in ELEMENT_TYPES
    value isa Tuple && return all(is_plain, value)
    return value isa Union{Nothing,String,Base.BitInteger,BigInt} || typeof(value) in ELEMENT_TYPES
end

"`value` with its tuples told apart from lists, as the wire makes lists of both."
tagged(@nospecialize(value)) =
    value isa Tuple ? Request("tuple" => Any[tagged(item) for item in value]) : Request("plain" => value)

function serve(::Val{:jl}, request::Request)
    with_python() do
        try
            recipe = request["recipe"]::Request
            result, effects = get(request, "watch", false) ? watch(recipe) : (cook(recipe), nothing)
            return setindex!(is_plain(result) ? tagged(result) : Request("kept" => true), effects, "effects")
        catch error
            return Request("error" => invokelatest(sprint, showerror, error))
        end
    end
end

"What a handle stands for, when a Python function that uses it runs inside the engine."
revive(message) = cook(read_message(IOBuffer(collect(UInt8, message))))

"Compile ahead of time what a first `seval` needs. Nothing may be defined while precompiling."
function rehearse_effects()
    source = """
    using A: b; import C
    begin struct S{T} <: U; v::T; end end
    f(x::T, y=1; z...) where {T} = (w = [i for i in x if i > Main.k]; for j in w; @m g(j; a=2); end)
    """
    rehearse("free_names"; shared=rehearse("statements"; source)["value"], others=[source])
    digest(Any[[1.0], ones(1, 1), [1], Dict("a" => [:b])])
    owners(first(methods(rehearse_effects)))
    precompile(watch, (Request,))
    precompile(global_state, (Request,))
    precompile(effects_of, (Request, Dict{Symbol,Pair{Any,UInt}}, Vector{String}))
end
