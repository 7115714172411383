# What a journalled statement reads and writes. What it reads is told from its source. What it
# writes is watched, since macros, includes and calls can do anything.
# pysr_like/engine/dependencies.py works out from these which statements a model needs.

import Random

const NEW_METHODS = Any[]
note_method(@nospecialize(method)) = (push!(NEW_METHODS, method); nothing)

"Run `recipe`, and give its result and its effects."
function watch(recipe::Request)
    before, random, files = invokelatest(global_state, recipe), copy(Random.default_rng()), String[]
    empty!(NEW_METHODS)
    push!(Base.include_callbacks, (_, path) -> push!(files, path))
    ccall(:jl_register_newmeth_tracer, Cvoid, (Ptr{Cvoid},), @cfunction(note_method, Cvoid, (Any,)))
    result = try
        cook(recipe)
    finally
        ccall(:jl_register_newmeth_tracer, Cvoid, (Ptr{Cvoid},), C_NULL)
        pop!(Base.include_callbacks)
    end
    effects = invokelatest(effects_of, recipe, before, files)::Request
    # With this state, a replay draws the same numbers, whichever statements are left out.
    if copy(Random.default_rng()).s0 != random.s0
        effects["random"] = UInt64[random.s0, random.s1, random.s2, random.s3]
    end
    return result, effects
end

function restore_random(state::Vector{UInt64})
    return copy!(Random.default_rng(), Random.Xoshiro(state[1], state[2], state[3], state[4]))
end

function effects_of(recipe::Request, before::Dict{Symbol,Pair{Any,UInt}}, files::Vector{String})
    statements, found = statements_run(recipe, files), Mentions()
    writes, changes, parts = Names(), Names(), String[]
    in_main = recipe["kind"] != "seval" || cook(recipe["operands"][1]) === Main
    for statement in statements
        own = Mentions()
        mention!(own, own.reads, statement, Names())
        union!(found.reads, own.reads, only_defines(statement) ? Names() : own.calls)
        union!(found.calls, own.calls)
        # Assigning a value that is there already shows no change.
        in_main && !is_function(statement) && is_form(statement, :(=), :const, :struct, :abstract, :module) &&
            assigned!(writes, statement)
        is_form(statement, :using, :import) && note_import!(found, parts, statement)
    end
    after = global_state(recipe)
    for (name, (value, digest)) in after
        old = get(before, name, nothing)
        if old === nothing || old.first !== value
            push!(writes, name)
        elseif old.second != digest
            push!(changes, name)
        end
    end
    for method::Method in NEW_METHODS, owner in owners(method)
        push!(parts, "$owner $(method.sig)")
        # A function is its methods, and defining one does not depend on the others.
        is_generic_function(owner) && delete!(writes, owner)
        is_generic_function(owner) && all(only_defines, statements) && delete!(found.reads, owner)
    end
    filter!(name -> !startswith(String(name), '#'), writes)
    isempty(writes) && isempty(changes) && isempty(parts) && union!(changes, packages_set_up(found.reads))
    # Before Julia 1.12, a constant cannot be replaced.
    VERSION < v"1.12" && union!(changes, filter(name -> isconst(Main, name), writes))
    is_data(name) = haskey(after, name) && is_plain(after[name].first)
    return Request(
        "writes" => append!(texts(writes), unique!(parts)),
        "changes" => texts(changes),
        "reads" => texts(found.reads),
        "calls" => texts(found.calls),
        "functions" =>
            texts(filter(is_own_function, union(writes, Names(Symbol(first(split(part))) for part in parts)))),
        "only_data" => isempty(parts) && !isempty(union(writes, changes)) && all(is_data, union(writes, changes)),
    )
end

function statements_run(recipe::Request, files::Vector{String})
    kind, operands = recipe["kind"], recipe["operands"]::Vector{Any}
    programs = Any[parse_program(read(file, String), file) for file in files if isfile(file)]
    kind == "seval" && push!(programs, parse_program(cook(operands[2]), "seval"))
    kind == "call" && append!(programs, Any[code for code in cook(operands[2]) if code isa Expr])
    kind == "set" && operands[1]["kind"] == "main" && push!(programs, Expr(:(=), Symbol(cook(operands[2])), nothing))
    statements = Any[]
    while !isempty(programs)
        code = pop!(programs)
        if is_form(code, :toplevel, :block)
            append!(programs, code.args)
        elseif !(code isa LineNumberNode)
            push!(statements, code)
        end
    end
    return statements
end

"Each global and each value behind a handle, with a digest of its contents."
function global_state(recipe::Request)
    state = Dict{Symbol,Pair{Any,UInt}}()
    # Assigning a global changes nothing else, so large values need not be read.
    recipe["kind"] == "set" && recipe["operands"][1]["kind"] == "main" && return record_one!(state, recipe)
    for name in globals(Main)
        state[name] = Pair{Any,UInt}(getglobal(Main, name), digest(getglobal(Main, name)))
    end
    for (id, value) in KEPT
        state[Symbol('#', id)] = Pair{Any,UInt}(value, digest(value))
    end
    state[:LOAD_PATH] = Pair{Any,UInt}(LOAD_PATH, hash(join(LOAD_PATH), hash(Base.ACTIVE_PROJECT[])))
    state[:ENV] = Pair{Any,UInt}(ENV, hash(join(key * value for (key, value) in ENV)))
    return state
end

function record_one!(state::Dict{Symbol,Pair{Any,UInt}}, recipe::Request)
    name = Symbol(cook(recipe["operands"][2]))
    is_own(name) && (state[name] = Pair{Any,UInt}(getglobal(Main, name), 0))
    return state
end

globals(home::Module) = filter!(name -> !startswith(String(name), '#') && isdefined(home, name), names(home; all=true))

is_own(name::Symbol) = name in names(Main; all=true, imported=true) && isdefined(Main, name)
is_own_function(name::Symbol) = is_own(name) && getglobal(Main, name) isa Function &&
    !(Base.isexported(Base, name) && getglobal(Main, name) === getglobal(Base, name))
is_generic_function(name::Symbol) = is_own_function(name) && parentmodule(typeof(getglobal(Main, name))) === Main

is_users(home::Module) = Base.moduleroot(home) === Main

const Buffer = VERSION < v"1.11" ? Array : Union{Array,Core.Memory}
const Opaque = Union{Type,Symbol,String,Task,Method,Core.TypeName,Core.MethodInstance,Base.LibuvStream}

"A number that changes when anything reachable from `root` does."
function digest(@nospecialize(root))
    total, waiting, seen = UInt(0), Any[root], Base.IdSet{Any}()
    while !isempty(waiting)
        value = pop!(waiting)
        total = hash(objectid(value), total)
        (isbits(value) || value isa Opaque || value in seen) && continue
        push!(seen, value)
        if value isa Module
            if value !== Main && is_users(value)
                append!(waiting, Any[getglobal(value, name) for name in globals(value)])
            end
        elseif value isa Buffer
            total = hash(digest_items!(waiting, value)::UInt32, total)
        else
            for field in 1:nfields(value)
                isdefined(value, field) && push!(waiting, getfield(value, field))
            end
        end
    end
    return total
end

function digest_items!(waiting::Vector{Any}, items::Buffer)
    if isbitstype(eltype(items))
        return GC.@preserve items crc32c(unsafe_wrap(Array, Ptr{UInt8}(pointer(items)), sizeof(items)))
    end
    for i in eachindex(items)
        isassigned(items, i) && push!(waiting, items[i])
    end
    return length(items) % UInt32
end

"""
The names through which code can reach a method: the user's function, else the user's types among
its arguments, else the foreign function that it extends.
"""
function owners(method::Method)
    slots = Any[Base.unwrap_unionall(method.sig).parameters...]
    slots[1] === typeof(Core.kwcall) && deleteat!(slots, 1:2)
    found = users_types!(Names(), slots[1])
    isempty(found) && foreach(slot -> users_types!(found, slot), slots)
    isempty(found) && push!(found, method.name)
    # The methods of closures are reached through values.
    return filter!(name -> !contains(String(name), '#'), found)
end

function users_types!(found::Names, @nospecialize(type))
    type isa UnionAll && users_types!(found, type.body)
    type isa TypeVar && users_types!(found, type.ub)
    type isa Union && users_types!(users_types!(found, type.a), type.b)
    type isa Core.TypeofVararg && isdefined(type, :T) && users_types!(found, type.T)
    type isa DataType || return found
    if is_users(type.name.module)
        # A function's type is called `#f`.
        path = fullname(type.name.module)
        return push!(found, length(path) > 1 ? path[2] : Symbol(chopprefix(String(nameof(type)), "#")))
    end
    foreach(parameter -> users_types!(found, parameter), type.parameters)
    return found
end

"An import gives a meaning to each name that it brings, without replacing one of `Main`'s own."
function note_import!(found::Mentions, parts::Vector{String}, statement::Expr)
    push!(found.reads, :LOAD_PATH, :Pkg)
    is_selection = is_form(statement.args[1], :(:))
    paths = is_selection ? statement.args[1].args : statement.args
    for (position, path::Expr) in enumerate(paths)
        push!(found.calls, Symbol(first(filter(!=(:.), (path.head === :as ? path.args[1] : path).args))))
        is_selection && position == 1 && continue
        brought = Symbol[path.args[end]]
        if statement.head === :using && !is_selection
            for used::Module in ccall(:jl_module_usings, Any, (Any,), Main)
                if nameof(used) === brought[1]
                    append!(brought, filter(name -> !Base.isexported(Base, name), names(used)))
                end
            end
        end
        append!(parts, String["$name from $(join(paths[is_selection ? 1 : position].args, '.'))" for name in brought])
    end
    return nothing
end

"The packages whose hidden settings a statement with no visible effect may have changed."
function packages_set_up(mentioned::Names)
    packages = :Pkg in mentioned ? Names([:Pkg]) : Names()
    for name in mentioned
        is_candidate = name !== :Main && !Base.isexported(Base, name) && isdefined(Main, name)
        value = is_candidate ? getglobal(Main, name) : nothing
        value isa Module || (value isa Function && endswith(String(name), '!')) || continue
        package = Base.moduleroot(value isa Module ? value : parentmodule(typeof(value)))
        startswith(something(pathof(package), Sys.STDLIB), Sys.STDLIB) || push!(packages, nameof(package))
    end
    return packages
end
