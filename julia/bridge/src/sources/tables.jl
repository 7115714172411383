# The user's data, from plain arrays or lists of cells to columns of the value type, and back.

function read_dataset(dialect::Dialect, @nospecialize(X), @nospecialize(y), @nospecialize(weights))
    T = dialect.language.domain.type
    targets = T <: Number ? convert(Vector{T}, y) : read_column(dialect.values, "y", y, nothing)
    row_weights = weights === nothing ? nothing : convert(Vector{Float64}, weights)
    return Dataset{T}(read_columns(dialect.values, X), targets, row_weights, nothing)
end

function read_columns(values::ValueType, @nospecialize(X))
    T = values.domain.type
    T <: Number && return columns_of(convert(Matrix{T}, X))
    rows = X::Vector{Any}
    columns = Vector{Vector{T}}(undef, length(rows[1]))
    for j in 1:length(columns)
        columns[j] = read_column(values, "X", Any[row[j] for row in rows], j)
    end
    return columns
end

function read_column(values::ValueType, argument::String, cells::Vector{Any}, j::Union{Nothing,Int})
    V, is_valid = values.domain.type, values.domain.is_valid
    column = Vector{V}(undef, length(cells))
    for i in eachindex(cells)
        try
            column[i] = read_cell(V, cells[i], values.home)
            # The evaluator checks only what operators give. Targets may be placeholders.
            j === nothing || is_valid === nothing || is_valid(column[i]) || error("the value fails `is_valid`")
        catch fault
            throw(InputError(argument, "row $(i - 1)$(j === nothing ? "" : ", column $(j - 1)"): $(explain(fault))"))
        end
    end
    return column
end

function plain_column(domain::Domain, @nospecialize(values::Vector))
    return domain.type <: Number ? values : Any[plain_fields(values[i]) for i in 1:length(values)]
end
