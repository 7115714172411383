"The description gives operators by their position, counted from 0."
function compile_rules(description::Request, dialect::Dialect, template, bodies::Dict{Int,Tree}, output::Int)
    rules, formula = description["rules"]::Request, get(description, "formula", nothing)
    return Rules(;
        maxsize=rules["maxsize"]::Int,
        maxdepth=rules["maxdepth"]::Int,
        operator_complexity=Vector{Float64}(rules["complexity_of_operators"]::Vector{Any}),
        variable_complexity=Vector{Float64}(rules["complexity_of_variables"]::Vector{Any}),
        constant_complexity=rules["complexity_of_constants"]::Float64,
        complexity_mapping=complexity_mapping(rules["complexity_mapping"], description, dialect, template, bodies),
        argument_caps=Dict{Int,Vector{Int}}(at + 1 => caps for (at, caps) in rules["constraints"]::Vector{Any}),
        nesting_caps=NTuple{3,Int}[(outer + 1, inner + 1, cap) for (outer, inner, cap) in rules["nested_constraints"]],
        units=compile_units(description["units"], bodies, output),
        shape=compile_shape(get(description, "shape", nothing), dialect.language, bodies),
        levels=Vector{Int}(something(get(rules, "levels", nothing), Int[])),
        formula=formula === nothing ? nothing : from_plain(dialect.language, formula; argument="formula"),
    )
end

compile_shape(::Nothing, _...) = AnyShape()
function compile_shape(given::Vector{Any}, language::Language, bodies::Dict{Int,Tree})
    names = join(("`$name`" for name in unprovable_operators(language, bodies)), ", ")
    complaint = "`monotonic_cst`, `bounds` and `passes_through` cannot be proved through $names. Leave them out."
    isempty(names) || throw(InputError("operators", complaint))
    return KnownShape(requirement.(given), bodies)
end

function requirement(given::Request)
    box = NTuple{2,Float64}[(low, high) for (low, high) in given["box"]]
    return Requirement(something(given["column"], -1) + 1, given["low"], given["high"], box)
end

compile_units(::Nothing, _...) = nothing
function compile_units(units::Request, bodies::Dict{Int,Tree}, output::Int)
    target = units["y"][output]
    columns = Dimension[Dimension(exponents) for exponents in units["X"]]
    return Units(columns, target === nothing ? nothing : Dimension(target), units["dimensionless_constants"], bodies)
end

complexity_mapping(::Nothing, _...) = nothing
function complexity_mapping(text::String, description::Request, dialect::Dialect, template, bodies)
    f = function_of(dialect.home, Source("complexity_mapping", text), "one expression", 1)
    mapping, setting = Hook("complexity_mapping", f, Real), Setting(description, dialect, Rules(), template, bodies)
    PySRNode = SymbolicRegression.Node{dialect.language.domain.type}
    # Each hole of a template is an expression of its own.
    return function (tree::Tree)
        sizes = (mapping(SymbolicRegression.Expression(PySRNode(tree[range], setting))) for range in tree_spans(tree))
        return round(Int, sum(sizes))
    end
end

function Setting(description::Request, dialect::Dialect, rules::Rules, template, bodies::Dict{Int,Tree})
    names = Vector{String}(description["variable_names"]::Vector{Any})
    return Setting(dialect.language, dialect.written, rules, names, template, bodies, dialect.values.filler)
end

"`nothing`, or a function of an equation's loss and complexity that says whether the search is over."
function early_stop(description::Request)
    condition = description["early_stop"]
    condition === nothing && return nothing
    if condition isa String
        condition = value_of(Dialect(description).home, Source("early_stop_condition", condition))
    end
    condition isa Real && return below(Float64(condition))
    hook = Hook("early_stop_condition", condition, Bool)
    hook(1.0, 1)
    return hook
end

below(limit::Float64) = (loss, _) -> loss < limit
