# The user's Julia source runs in private modules, so that two models never share a name.

"Julia source, and the Python argument that errors about it should name."
struct Source
    argument::String
    text::String
end

"""
A module that has run some sources, and the last value of each. `borrowed` are the `free`
names that it found in an enclosing module when it was made.
"""
struct Scope
    home::Module
    values::Vector{Any}
    free::Vector{Symbol}
    borrowed::Vector{Pair{Symbol,Module}}
end

const SCOPES = Dict{Tuple{Module,Vector{Tuple{String,String}}},Scope}()

"Run `sources` in a new module that sees the names of `parent` and `Main`, unless that was done before."
function scope(parent::Module, sources::Vector{Source})
    key = (parent, Tuple{String,String}[(s.argument, s.text) for s in sources])
    known = get(SCOPES, key, nothing)
    # `jl.seval` may since have defined a name that these sources use.
    known !== nothing && known.borrowed == borrowable(parent, known.free) && return known
    return SCOPES[key] = new_scope(parent, sources)
end

value_of(parent::Module, source::Source) = scope(parent, [source]).values[1]

function new_scope(parent::Module, sources::Vector{Source})
    programs = Expr[parse_source(source) for source in sources]
    used, defined = Set{Symbol}(), Set{Symbol}()
    for program in programs
        collect_symbols!(used, program)
        collect_definitions!(defined, program)
    end
    free = Symbol[name for name in used if !(name in defined)]
    borrowed = borrowable(parent, free)
    home = new_module()
    use_module(home, Random)
    use_module(home, SymbolicRegression)
    Core.eval(home, :(const var"#parent" = $parent))
    for (name, owner) in borrowed
        path = owner === Main ? Expr(:., :Main) : Expr(:., :., Symbol("#parent"))
        Core.eval(home, Expr(:using, Expr(:(:), path, Expr(:., name))))
    end
    values = Any[run_program(home, programs[i], sources[i].argument) for i in eachindex(sources)]
    return Scope(home, values, free, borrowed)
end

is_precompiling() = ccall(:jl_generating_output, Cint, ()) == 1

"While precompiling, Julia runs code only in modules of the package itself."
new_module() = (is_precompiling() ? Core.eval(@__MODULE__, :(module $(gensym()) end)) : Module(:UserCode))::Module

function use_module(home::Module, used::Module)
    Core.eval(home, Expr(:const, Expr(:(=), nameof(used), used)))
    Core.eval(home, Expr(:using, Expr(:., :., nameof(used))))
end

function parse_source(source::Source)
    program = parse_program(source.text, source.argument)
    isempty(program.args) || append!(program.args, extended_function(program.args[end]))
    return program
end

"Julia gives `Base.sin(x::V) = ...` no value, so such a definition is followed by its name."
function extended_function(@nospecialize(statement))
    Meta.isexpr(statement, (:(=), :function)) || return Any[]
    target = statement.args[1]
    while Meta.isexpr(target, (:where, :(::)))
        target = target.args[1]
    end
    return Meta.isexpr(target, :call) && Meta.isexpr(target.args[1], :.) ? Any[target.args[1]] : Any[]
end

"What to add when a source does not run, since it is then often written for another language."
const SOURCE_ADVICE = Dict(
    "fields" => ". Each field needs a Julia type, such as Float64, Int, String or Vector{Float64}.",
    "elementwise_loss" => ". Name a loss, as in \"L1DistLoss()\", or write it in Julia: \"(p, t) -> abs(p - t)\".",
)

function run_program(home::Module, program::Expr, argument::String)
    try
        # The source may call Python.
        return with_python(() -> Core.eval(home, program))
    catch error
        throw(InputError(argument, explain(error) * get(SOURCE_ADVICE, argument, "")))
    end
end

function borrowable(parent::Module, free::Vector{Symbol})
    found = Pair{Symbol,Module}[]
    for name in free
        if invokelatest(provides, parent, name)
            push!(found, name => parent)
        elseif invokelatest(provides, Main, name)
            push!(found, name => Main)
        end
    end
    return found
end

"Whether `name` means something in `owner` that it does not mean in a new scope."
function provides(owner::Module, name::Symbol)
    name in (:eval, :include, :Main, :Base, :Core, :UserCode) && return false
    for common in (Core, Base, Random, SymbolicRegression)
        # Before Julia 1.12, `isdefined` would tie the name to `common` for good.
        Base.isexported(common, name) || continue
        name in names(owner; all=true) && isdefined(owner, name) || return false
        return getglobal(owner, name) !== getglobal(common, name)
    end
    return isdefined(owner, name)
end

function collect_symbols!(found::Set{Symbol}, @nospecialize(code))
    code isa Symbol && push!(found, code)
    code isa Expr && for part in code.args
        collect_symbols!(found, part)
    end
end

"Add the global names that `code` defines, which hide those of enclosing modules."
function collect_definitions!(found::Set{Symbol}, @nospecialize(code))
    code isa Expr || return
    if code.head in (:toplevel, :block, :const, :global, :macrocall, :if)
        for part in code.args
            collect_definitions!(found, part)
        end
    elseif code.head in (:(=), :function, :abstract, :primitive)
        collect_target!(found, code.args[1])
    elseif code.head in (:struct, :module)
        collect_target!(found, code.args[2])
    elseif code.head in (:using, :import)
        collect_symbols!(found, code)
    end
end

function collect_target!(found::Set{Symbol}, @nospecialize(target))
    target isa Symbol && push!(found, target)
    target isa Expr || return
    if target.head === :tuple
        collect_symbols!(found, target)
    elseif target.head in (:call, :where, :(::), :curly, :<:)
        collect_target!(found, target.args[1])
    end
end
