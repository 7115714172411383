"Listens to the calls of one hole, and may answer them with `filling`."
mutable struct Tap{T}
    const hole::Int
    const filling::Union{Nothing,Vector{T}}
    "Calls of the hole or its derivatives, and the arguments and values of the last."
    uses::Int
    arguments::Vector{Vector{T}}
    values::Vector{T}
end

Tap{T}(hole::Int, filling) where {T} = Tap{T}(hole, filling, 0, [], [])

function answer!(tap::Tap{T}, arguments::Vector{Vector{T}}, values::Vector{T}, valid::Bool) where {T}
    tap.uses, tap.arguments, tap.values = tap.uses + 1, arguments, values
    fills = tap.filling !== nothing && length(tap.filling) == length(values)
    return fills ? (copy(tap.filling), true) : (values, valid)
end

"A filled hole of a template. Its tree is over the setting's extended language."
struct Hole{T}
    tree::Tree
    setting::Setting
    rows::Int
    tap::Union{Nothing,Tap{T}}
end

function (hole::Hole{T})(arguments...) where {T}
    (; tree, setting, tap) = hole
    on_rows = isempty(arguments) || any(argument -> argument isa ValidVector, arguments)
    rows = isempty(arguments) ? hole.rows : on_rows ? length(first_vector(arguments).x) : 1
    columns = Vector{T}[column_of(T, argument, rows) for argument in arguments]
    all(is_usable, arguments) || return ValidVector(columns[1], false)
    values, valid = values_of(setting, setting.extended, tree, columns, rows)
    tap === nothing || ((values, valid) = answer!(tap, columns, values, valid))
    on_rows && return ValidVector(values, valid)
    return valid || T <: AbstractFloat ? values[1] : throw(DomainError(arguments, "a hole has no value here"))
end

"The derivative of a hole in its argument `i`."
function D(hole::Hole{T}, i::Integer) where {T}
    (; tree, setting, rows, tap) = hole
    tap === nothing || (tap.uses += 1)
    return Hole{T}(variable_derivative(setting, tree, i), setting, rows, tap)
end

"A template's fitted vector, which a column of categories may index."
struct Parameters{T} <: AbstractVector{T}
    values::Vector{T}
end

Base.size(p::Parameters) = size(p.values)
Base.getindex(p::Parameters, i::Int) = p.values[i]

function Base.getindex(p::Parameters, categories::ValidVector)
    values = map(categories.x) do category
        isinteger(category) && 1 <= real(category) <= length(p) ||
            error("a category is $category, but must be a whole number from 1 to $(length(p))")
        return p.values[Int(category)]
    end
    return ValidVector(values, categories.valid)
end

"A template's candidate, as an objective sees it. It has the properties `trees` and `parameters`."
struct TemplateExpression{T} <: AbstractExpression{T}
    flat::Tree
    setting::Setting
end

function Base.getproperty(expression::TemplateExpression{T}, name::Symbol) where {T}
    name in (:flat, :setting) && return getfield(expression, name)
    (; flat, setting) = expression
    if name === :parameters
        return NamedTuple(first.(setting.template.vectors) .=> parameter_vectors(T, setting.template, flat))
    end
    name === :trees || error("a TemplateExpression has no field $name")
    trees = [Expression(Node{T}(flat[range], setting)) for range in tree_spans(flat)]
    return NamedTuple(setting.template.holes .=> trees)
end

get_contents(expression::TemplateExpression) = expression.trees
get_tree(expression::TemplateExpression) = get_tree(only(expression.trees))
count_nodes(expression::TemplateExpression) = last(last(tree_spans(expression.flat)))
compute_complexity(expression::TemplateExpression, options::Options) =
    LawSearch.complexity(options.setting.rules, expression.flat)
string_tree(expression::TemplateExpression, options=nothing) =
    join(("$name = $tree" for (name, tree) in pairs(expression.trees)), "; ")

function eval_tree_array(expression::TemplateExpression{T}, X::AbstractMatrix, options=nothing) where {T}
    return template_values(expression.setting, expression.flat, feature_columns(T, X))
end

function parameter_vectors(::Type{T}, template::Template, candidate::Tree) where {T}
    vectors, at = Parameters{T}[], length(candidate) - sum(last, template.vectors; init=0)
    for (_, count) in template.vectors
        push!(vectors, Parameters(T[candidate[at + i].value for i in 1:count]))
        at += count
    end
    return vectors
end

"The values of a template's candidate on every row, and whether all are valid."
function template_values(setting::Setting, candidate::Tree, columns::Vector{Vector{T}}, tap=nothing) where {T}
    template, rows = setting.template::Template, length(columns[1])
    holes = Any[]
    for (place, range) in enumerate(tree_spans(candidate))
        own_tap = tap !== nothing && tap.hole == place ? tap : nothing
        push!(holes, Hole{T}(in_extended(setting, candidate[range]), setting, rows, own_tap))
    end
    result = try
        combined(template, holes, parameter_vectors(T, template, candidate), columns)
    catch error
        # Such as the square root of a parameter that has gone negative.
        error isa DomainError || rethrow()
        ValidVector(columns[1], false)
    end
    if result.valid || eltype(result.x) === T
        values = convert(Vector{T}, result.x)::Vector{T}
        check_lengths([values], rows)
        return values, result.valid::Bool && all_finite(values)
    end
    return columns[1], false
end

function combined(template::Template, holes::Vector, vectors::Vector, columns::Vector{Vector{T}}) where {T}
    arguments = Any[]
    append!(append!(arguments, holes), vectors)
    for column in columns
        push!(arguments, ValidVector(column, true))
    end
    result = template.combine(arguments...)
    result isa ValidVector || error("must return a ValidVector, not a $(nameof(typeof(result)))")
    return result
end
