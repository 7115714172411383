"""
Stand-in. The pattern matching behind PythonCall's `@py` and `@pyexec`.

In a pattern, `name_` takes any expression, `name_Type` one of that type, and a final `name__`
all remaining arguments.
"""
module MacroTools

isexpr(x, heads::Symbol...) = x isa Expr && (isempty(heads) || x.head in heads)

struct Slot
    name::Symbol
    takes_rest::Bool
    type::Type
end

slot(_) = nothing
function slot(symbol::Symbol)
    parts = split(String(symbol), '_'; limit=2)
    length(parts) == 2 && !isempty(parts[1]) || return nothing
    name, suffix = parts
    type = suffix in ("", "_") ? Any : getfield(Core, Symbol(suffix))
    return Slot(Symbol(name), suffix == "_", type)
end

slot_names(pattern::Expr) = Symbol[name for part in pattern.args for name in slot_names(part)]
slot_names(pattern) = isnothing(slot(pattern)) ? Symbol[] : [slot(pattern).name]

arguments(ex::Expr) = Any[part for part in ex.args if !(part isa LineNumberNode)]

# The parser wraps a lone statement in a block in some places and not in others.
bare(ex) = isexpr(ex, :block) && length(arguments(ex)) == 1 ? bare(only(arguments(ex))) : ex

function matches!(taken, pattern, ex)
    pattern, ex = bare(pattern), bare(ex)
    wanted = slot(pattern)
    if wanted isa Slot
        taken[wanted.name] = ex
        return ex isa wanted.type
    end
    pattern isa Expr || return isequal(pattern, ex)
    isexpr(ex, pattern.head) || return false
    patterns, given = arguments(pattern), arguments(ex)
    for (position, part) in enumerate(patterns)
        wanted = slot(part)
        if wanted isa Slot && wanted.takes_rest
            taken[wanted.name] = given[position:end]
            return true
        end
        position <= length(given) && matches!(taken, part, given[position]) || return false
    end
    return length(patterns) == length(given)
end

"Whether `ex` fits `pattern`. Assigns each slot's variable what it took, or `nothing` on a miss."
macro capture(ex, pattern)
    assignments = map(slot_names(pattern)) do name
        :($(esc(name)) = fits ? taken[$(QuoteNode(name))] : nothing)
    end
    return quote
        taken = Dict{Symbol,Any}()
        fits = matches!(taken, $(QuoteNode(pattern)), $(esc(ex)))
        $(assignments...)
        fits
    end
end

end
