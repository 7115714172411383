"A template's formula: `combine(holes..., parameter vectors..., columns...)`."
struct Template
    combine::Any
    holes::Vector{Symbol}
    vectors::Vector{Pair{Symbol,Int}}
end

"The search's functions by arity, in the order in which a node's `op` counts them."
struct OperatorEnum
    unaops::Tuple
    binops::Tuple
    ops::Tuple
end

function OperatorEnum(operators::Vector{Operator})
    groups = [Any[] for _ in 1:maximum(operator -> operator.arity, operators; init=2)]
    foreach(operator -> push!(groups[operator.arity], as_written(operator)), operators)
    ops = Any[(group...,) for group in groups]
    return OperatorEnum(ops[1], ops[2], (ops...,))
end

Base.getindex(operators::OperatorEnum, arity::Integer) = operators.ops[arity]

"The function that source means by an operator's name. The search itself runs a guarded or quicker twin."
function as_written(operator::Operator)
    operator.code == 0 && return operator.f
    guarded = Symbol("safe_", operator.name == "^" ? "pow" : operator.name)
    return getglobal(@__MODULE__, isdefined(@__MODULE__, guarded) ? guarded : Symbol(operator.name))
end

"What stays the same through a fit. The last three serve derivatives and failed evaluations."
struct Setting
    language::Language
    rules::Rules
    variable_names::Vector{String}
    template::Union{Nothing,Template}
    operators::OperatorEnum
    "By position, the tree of each of the user's operators that is plain arithmetic."
    bodies::Dict{Int,Tree}
    "All the built-in operators in their usual places, then those of `language`."
    extended::Language
    filler::Any
end

function Setting(language::Language, written, rules, variable_names, template, bodies, @nospecialize(filler))
    extended = Language(language.domain, [BUILTIN_OPERATORS; language.operators], language.failures, language.lock)
    return Setting(language, rules, variable_names, template, OperatorEnum(written), bodies, extended, filler)
end

"""
An objective's last argument. A candidate whose loss is above `cutoff` will be discarded, so an
objective may stop as soon as it is sure of that, and return any such loss.
"""
struct Options
    setting::Setting
    cutoff::Float64
end

Base.propertynames(::Options) = (:operators, :nops, :nuna, :nbin, :maxsize, :maxdepth, :cutoff)

function Base.getproperty(options::Options, name::Symbol)
    name in (:setting, :cutoff) && return getfield(options, name)
    (; operators, rules) = getfield(options, :setting)
    name === :operators && return operators
    name === :nops && return map(length, operators.ops)
    name === :nuna && return length(operators.unaops)
    name === :nbin && return length(operators.binops)
    name === :maxsize && return rules.maxsize
    name === :maxdepth && return min(rules.maxdepth, rules.maxsize)
    offered = join(propertynames(options), ", ")
    error("`options` has no `$name` here. Write its value into the source. It has $offered.")
end

"An objective's view of the data. `X` has one row for each feature."
struct Dataset{T,L}
    X::Matrix{T}
    y::Vector{T}
    weights::Union{Nothing,Vector{L}}
    n::Int
    nfeatures::Int
    variable_names::Vector{String}
end

function Dataset{T,L}(data::LawSearch.Dataset{T}, variable_names::Vector{String}) where {T,L}
    X = Matrix{T}(undef, length(data.columns), length(data.y))
    for j in axes(X, 1), i in axes(X, 2)
        X[j, i] = data.columns[j][i]
    end
    return Dataset{T,L}(X, data.y, data.weights, size(X, 2), size(X, 1), variable_names)
end
