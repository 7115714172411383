"Columns, targets and row weights. `source_rows` is `nothing` for the whole table."
struct Dataset{T}
    columns::Vector{Vector{T}}
    y::Vector{T}
    weights::Union{Nothing,Vector{Float64}}
    source_rows::Union{Nothing,Vector{Int}}
end

"A dataset from a matrix with one row for each target."
Dataset(X::AbstractMatrix{T}, y::Vector{T}, weights=nothing) where {T} = Dataset{T}(columns_of(X), y, weights, nothing)

row_count(data::Dataset) = length(data.y)
total_weight(data::Dataset) = data.weights === nothing ? Float64(row_count(data)) : sum(data.weights)
@inline weight_of(data::Dataset, row::Int) = data.weights === nothing ? 1.0 : @inbounds data.weights[row]
weighted_rows(data::Dataset) = data.weights === nothing ? row_count(data) : count(>(0), data.weights)

function subset(data::Dataset{T}, rows::Vector{Int}) where {T}
    columns = Vector{Vector{T}}(undef, length(data.columns))
    for j in eachindex(columns)
        columns[j] = data.columns[j][rows]
    end
    weights = data.weights === nothing ? nothing : data.weights[rows]
    return Dataset{T}(columns, data.y[rows], weights, data.source_rows === nothing ? rows : data.source_rows[rows])
end

with_weights(data::Dataset{T}, weights) where {T} = Dataset{T}(data.columns, data.y, weights, data.source_rows)

function with_column(data::Dataset{T}, j::Int, column::Vector{T}) where {T}
    # A copy of the targets, by which caches tell datasets apart.
    return Dataset{T}(setindex!(copy(data.columns), column, j), copy(data.y), data.weights, data.source_rows)
end

"The table of the rows that carry weight."
function without_masked_rows(@nospecialize data::Dataset)
    weighted_rows(data)::Int < row_count(data)::Int || return data
    (; columns, y, weights) = subset(data, findall(>(0), data.weights::Vector{Float64}))
    return typeof(data)(columns, y, weights, nothing)
end

"A hash of each value."
function value_hashes(values::Vector)
    hashes = Vector{UInt}(undef, length(values))
    for i in eachindex(values)
        hashes[i] = hash(values[i], UInt(0))
    end
    return hashes
end

targets_vary(@nospecialize data::Dataset) = !allequal(value_hashes(data.y)::Vector{UInt})

function mean_target(data::Dataset{T}) where {T<:Number}
    return T(sum(row -> weight_of(data, row) * data.y[row], 1:row_count(data)) / total_weight(data))
end

"The weighted mean of the squared distances of the targets from `centre`."
function mean_square(data::Dataset{T}, centre::T) where {T<:Number}
    total = 0.0
    @simd for row in 1:row_count(data)
        total += weight_of(data, row) * abs2(data.y[row] * 1.0 - centre)
    end
    return total / total_weight(data)
end

as_floats(@nospecialize values) = convert(Vector{Float64}, values)::Vector{Float64}
