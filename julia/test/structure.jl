@isdefined(Support) || include("support/Support.jl")

module StructureTests

using Random, Test, ..Support
using LawSearch: LawSearch

const SOURCE = dirname(pathof(LawSearch))

"The modules in the order in which the package includes them."
const MODULES = [
    getfield(LawSearch, Symbol(found[1])) for
    found in eachmatch(r"include\(\"[\w/]*?(\w+)/\1\.jl\"\)", read(pathof(LawSearch), String))
]

"Call `visit` on each part of some parsed or lowered code."
function walk(@nospecialize(visit), @nospecialize(code))
    visit(code)
    code isa Expr && foreach(part -> walk(visit, part), code.args)
    code isa Core.ReturnNode && isdefined(code, :val) && walk(visit, code.val)
    code isa Core.GotoIfNot && walk(visit, code.cond)
    return nothing
end

"Every method that the modules define: of their own functions and closures, of imported ones, and of callable types."
function methods_of(modules)
    found = Set{Method}()
    for home in modules, name in names(home; all=true, imported=true)
        isdefined(home, name) || continue
        value = getfield(home, name)
        value isa Union{Function,Type} && union!(found, methods(value))
        if value isa Type && Base.unwrap_unionall(value) isa DataType && parentmodule(value) in modules
            matches = Base._methods_by_ftype(Tuple{value,Vararg{Any}}, -1, Base.get_world_counter())
            union!(found, Method[match.method for match in matches])
        end
    end
    for f in (Core.kwcall, getindex, setindex!, ==, showerror)
        union!(found, methods(f))
    end
    return filter(method -> method.module in modules, collect(found))
end

function undefined_globals(methods)
    found = String[]
    for method in methods, statement in Base.uncompressed_ast(method).code
        walk(statement) do part
            # `@spawn` leaves a generated name in a branch that is never taken.
            part isa GlobalRef && Base.isidentifier(part.name) || return
            isdefined(part.mod, part.name) || push!(found, "$part at $(method.file)")
        end
    end
    return found
end

module Faulty
plain() = forgotten
in_closure(items) = map(item -> item + overlooked, items)
with_keyword(; key=missed) = key
end

@testset "no method names a global that its module lacks" begin
    @test length(unique(first.(split.(undefined_globals(methods_of([Faulty])))))) == 3
    all_methods = methods_of([LawSearch; MODULES])
    @test length(all_methods) > 1000
    @test undefined_globals(all_methods) == String[]
end

julia_files(folder) = [joinpath(root, f) for (root, _, files) in walkdir(folder) for f in files if endswith(f, ".jl")]

"Each `using` or `import` in a folder, as the parts of the module's path and the names taken from it."
function imports_in(folder)
    found = Tuple{Vector{Any},Vector{Any}}[]
    for file in julia_files(folder)
        walk(Meta.parseall(read(file, String))) do code
            code isa Expr && code.head in (:using, :import) || return
            for item in code.args
                path, names = item.head == :(:) ? (item.args[1], item.args[2:end]) : (item, [])
                push!(found, (path.args, Any[name.head == :as ? name.args[1].args[1] : name.args[1] for name in names]))
            end
        end
    end
    return found
end

@testset "modules import by name, and only what those before them export" begin
    @test Set(nameof.(MODULES)) == Set(filter(names(LawSearch; all=true)) do name
        isdefined(LawSearch, name) && getfield(LawSearch, name) isa Module && name != :LawSearch
    end)
    for (place, home) in enumerate(MODULES)
        folder = only(root for (root, _, files) in walkdir(SOURCE) if "$(nameof(home)).jl" in files)
        @test filter(name -> !isdefined(home, name), names(home)) == Symbol[]
        for (path, imported) in imports_in(folder)
            @test !isempty(imported) && path[1] != :LawSearch
            path[1] == :. || continue
            @test path[end] in nameof.(MODULES[1:(place - 1)])
            @test setdiff(imported, names(getfield(LawSearch, path[end]))) == []
        end
    end
end

@testset "the bridge uses only exported names" begin
    bridge, used = joinpath(dirname(SOURCE), "bridge", "src"), Any[]
    for (path, imported) in imports_in(bridge)
        place = findfirst(==(:LawSearch), path)
        place === nothing || append!(used, path[(place + 1):end], imported)
    end
    for file in julia_files(bridge)
        walk(Meta.parseall(read(file, String))) do code
            Meta.isexpr(code, :., 2) && code.args[1] == :LawSearch && push!(used, code.args[2].value)
        end
    end
    @test any(((path, _),) -> :LawSearch in path, imports_in(bridge))
    @test setdiff(used, names(LawSearch)) == []
end

end
