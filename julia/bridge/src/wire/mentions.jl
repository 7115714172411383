# Which global names Julia source refers to. An argument, a local or a field is not one of them.

const Names = Set{Symbol}

"Globals that code reads when it is run, and those that the functions it defines read when called."
struct Mentions
    reads::Names
    calls::Names
end

Mentions() = Mentions(Names(), Names())

is_form(@nospecialize(code), heads::Symbol...) = code isa Expr && code.head in heads

function is_function(@nospecialize(code))
    is_form(code, :function, :macro, :->) && return true
    is_form(code, :(=)) || return false
    target = code.args[1]
    while is_form(target, :where, :(::))
        target = target.args[1]
    end
    return is_form(target, :call)
end

"Whether running a statement runs none of the functions in it."
function only_defines(@nospecialize(code))
    (is_function(code) || is_form(code, :struct)) && return true
    return is_form(code, :(=), :const, :global, :macrocall) && only_defines(code.args[end])
end

"Add the variables of an assignment's left side, a parameter or a signature's name."
function bind!(names::Names, @nospecialize(target))
    if target isa Symbol
        push!(names, target)
    elseif is_form(target, :tuple, :parameters, :block)
        foreach(part -> bind!(names, part), target.args)
    elseif is_form(target, :(::))
        length(target.args) == 2 && bind!(names, target.args[1])
    elseif is_form(target, :(=), :kw, :..., :call, :where, :curly, :<:, :>:)
        bind!(names, target.args[1])
    elseif is_form(target, :comparison)
        bind!(names, target.args[3])
    end
    return names
end

"Add the names that `code` assigns in the scope that it stands in."
function assigned!(names::Names, @nospecialize(code))
    if is_form(code, :(=), :function, :abstract, :primitive)
        bind!(names, code.args[1])
        code.head === :(=) && !is_function(code) && assigned!(names, code.args[2])
    elseif is_form(code, :struct, :module)
        bind!(names, code.args[2])
    elseif is_form(code, :local)
        foreach(part -> bind!(names, part), code.args)
    elseif is_form(code, :toplevel, :block, :const, :macrocall, :if, :elseif, :&&, :||)
        foreach(part -> assigned!(names, part), code.args)
    end
    return names
end

"The names that are local in `body`, given those of the scopes around it."
function locals_of(@nospecialize(body), outer::Names)
    locals = assigned!(copy(outer), body)
    is_form(body, :block) && for statement in body.args
        is_form(statement, :global) && setdiff!(locals, bind!(Names(), Expr(:tuple, statement.args...)))
    end
    return locals
end

"Add the globals that `code` mentions to `into`, which is one of the sets of `found`."
function mention!(found::Mentions, into::Names, @nospecialize(code), locals::Names)
    code isa Symbol && !(code in locals) && push!(into, undotted(code))
    code isa Expr || return nothing
    head, parts = code.head, code.args
    if is_function(code)
        mention_function!(found, into, code, locals)
    elseif head in (:(=), :kw)
        mention_target!(found, into, parts[1], locals)
        mention!(found, into, parts[2], locals)
    elseif head in (:let, :for)
        inner = mention_bindings!(found, into, parts[1], copy(locals))
        mention!(found, into, parts[2], locals_of(parts[2], inner))
    elseif head === :generator
        inner = mention_bindings!(found, into, Expr(:block, parts[2:end]...), copy(locals))
        mention!(found, into, parts[1], inner)
    elseif head in (:while, :try, :module)
        inner = head === :try ? bind!(copy(locals), parts[2]) : locals
        foreach(part -> mention!(found, into, part, locals_of(part, inner)), parts)
    elseif head === :struct
        mention_struct!(found, into, code, locals)
    else
        # A macro is expanded where it stands, even in a function's body.
        head === :macrocall && mention!(found, found.reads, parts[1], Names())
        names_main = head in (:., :call) && any(part -> part === :Main || part === :eval, parts)
        for part in parts
            names_main && part isa QuoteNode && mention!(found, into, part.value, Names())
            mention!(found, into, part, locals)
        end
    end
    return nothing
end

"`.+` calls `+`."
undotted(name::Symbol) = Base.isoperator(name) && name !== :.. ? Symbol(chopprefix(String(name), ".")) : name

"The left side of an assignment reads its types, and the collection that it changes."
function mention_target!(found::Mentions, into::Names, @nospecialize(target), locals::Names)
    if is_form(target, :tuple, :parameters, :..., :block, :macrocall)
        foreach(part -> mention_target!(found, into, part, locals), target.args)
    elseif is_form(target, :(::))
        mention!(found, into, target.args[end], locals)
    elseif is_form(target, :kw, :(=))
        mention_target!(found, into, target.args[1], locals)
        mention!(found, found.calls, target.args[2], locals)
    elseif target isa Expr
        mention!(found, into, target, locals)
    end
    return nothing
end

"Go through those of a `let`, a loop or a generator in order, and add their variables to `locals`."
function mention_bindings!(found::Mentions, into::Names, @nospecialize(bindings), locals::Names)
    if is_form(bindings, :block)
        foreach(binding -> mention_bindings!(found, into, binding, locals), bindings.args)
    elseif is_form(bindings, :filter)
        mention_bindings!(found, into, Expr(:block, bindings.args[2:end]...), locals)
        mention!(found, into, bindings.args[1], locals)
    else
        bindings isa Expr && mention!(found, into, bindings, locals)
        bind!(locals, bindings)
    end
    return locals
end

function mention_function!(found::Mentions, into::Names, code::Expr, outer::Names)
    length(code.args) == 2 || return nothing
    signature, locals = code.args[1], copy(outer)
    while is_form(signature, :where) || (is_form(signature, :(::)) && is_form(signature.args[1], :call, :where))
        for part in signature.args[2:end]
            signature.head === :where && bind!(locals, part)
            mention!(found, into, part, locals)
        end
        signature = signature.args[1]
    end
    if is_form(signature, :call)
        name = signature.args[1]
        is_form(name, :(::)) ? mention_target!(found, into, name, locals) : mention!(found, into, name, locals)
        is_form(name, :(::)) && bind!(locals, name)
        signature = Expr(:tuple, signature.args[2:end]...)
    end
    mention_target!(found, into, signature, bind!(locals, signature))
    return mention!(found, found.calls, code.args[2], locals_of(code.args[2], locals))
end

function mention_struct!(found::Mentions, into::Names, code::Expr, outer::Names)
    title, locals = code.args[2], bind!(copy(outer), code.args[2])
    name = is_form(title, :<:) ? title.args[1] : title
    is_form(name, :curly) && bind!(locals, Expr(:tuple, name.args[2:end]...))
    mention!(found, into, title, locals)
    for member in code.args[3].args
        member = is_form(member, :const) ? member.args[1] : member
        (is_function(member) ? mention! : mention_target!)(found, into, member, locals)
    end
    return nothing
end

"""
The names that a model's sources take from `Main`. What the `shared` ones define hides `Main`'s from
all of them, as in sources/scopes.jl.
"""
function serve(::Val{:free_names}, request::Request)
    programs(key) = Any[Meta.parseall(text::String) for text in request[key]::Vector{Any}]
    shared, found = Expr(:toplevel, programs("shared")...), Mentions()
    own = assigned!(Names(), shared)
    for program in push!(programs("others"), shared)
        mention!(found, found.reads, program, assigned!(copy(own), program))
    end
    return texts(union!(found.reads, found.calls))
end

texts(names::Names) = sort!(String[String(name) for name in names])

"The text of each top-level statement, so that a model can keep one without its neighbours."
function serve(::Val{:statements}, request::Request)
    source, found = request["source"]::String, String[]
    try
        parsed = Base.JuliaSyntax.parseall(Base.JuliaSyntax.GreenNode, source; ignore_warnings=true)
        add_statements!(found, parsed, source, 1)
    catch error
        error isa Base.JuliaSyntax.ParseError || rethrow()
    end
    return isempty(found) ? [source] : found
end

function add_statements!(found::Vector{String}, node, source::String, start::Int)
    syntax = Base.JuliaSyntax
    text, kind = String(codeunits(source)[start:(start + syntax.span(node) - 1)]), string(syntax.kind(node))
    # A block opens no scope, unless it declares a local.
    is_group = kind == "toplevel" || (kind == "block" && startswith(text, "begin") && !contains(text, "local"))
    is_group || return push!(found, strip(text))
    for child in something(syntax.children(node), ())
        syntax.is_trivia(child) || add_statements!(found, child, source, start)
        start += Int(syntax.span(child))
    end
    return found
end
