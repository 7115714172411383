"A template's formula: `combine(holes..., parameter vectors..., columns...)`."
struct Template
    combine::Any
    holes::Vector{Symbol}
    vectors::Vector{Pair{Symbol,Int}}
end

"What stays the same through a fit. The last three serve derivatives and failed evaluations."
struct Setting
    language::Language
    rules::Rules
    variable_names::Vector{String}
    template::Union{Nothing,Template}
    "By position, the tree of each of the user's operators that is plain arithmetic."
    bodies::Dict{Int,Tree}
    "All the built-in operators in their usual places, then those of `language`."
    extended::Language
    filler::Any
end

function Setting(language::Language, rules, variable_names, template, bodies, @nospecialize(filler))
    extended = Language(language.domain, [BUILTIN_OPERATORS; language.operators], language.failures, language.lock)
    return Setting(language, rules, variable_names, template, bodies, extended, filler)
end

"""
An objective's last argument. A candidate whose loss is above `cutoff` will be discarded, so an
objective may stop as soon as it is sure of that, and return any such loss.
"""
struct Options
    setting::Setting
    cutoff::Float64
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
