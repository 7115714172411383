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

function subset(data::Dataset{T}, rows::Vector{Int}) where {T}
    columns = Vector{Vector{T}}(undef, length(data.columns))
    for j in eachindex(columns)
        columns[j] = data.columns[j][rows]
    end
    weights = data.weights === nothing ? nothing : data.weights[rows]
    return Dataset{T}(columns, data.y[rows], weights, data.source_rows === nothing ? rows : data.source_rows[rows])
end

"`count` different rows out of `total`, in random order, in time that follows `count`."
function random_rows(rng::Xoshiro, total::Int, count::Int)
    2count > total && return randperm(rng, total)[1:min(count, total)]
    return unique!(rand(rng, 1:total, 2count + 32))[1:count]
end

"The rows where a real column is least or greatest, which is where equations first become invalid."
extreme_rows(@nospecialize _::Dataset) = Int[]
function extreme_rows(data::Dataset{<:Hardware})
    rows = Int[]
    for column in data.columns
        low = high = column[1]
        @simd for x in column
            low, high = Base.FastMath.min_fast(low, x), Base.FastMath.max_fast(high, x)
        end
        push!(rows, findfirst(==(low), column), findfirst(==(high), column))
    end
    return rows
end

"""
For each row, how many rows up to it share its rarest category. Any column that could index the
`parameters` may hold categories, and a parameter can be fitted only on a sample that has its rows.
"""
category_ranks(@nospecialize(data::Dataset), ::Int) = fill(typemax(Int), row_count(data)::Int)
function category_ranks(data::Dataset{<:Hardware}, parameters::Int)
    ranks = fill(typemax(Int), row_count(data))
    for column in data.columns
        all(x -> isinteger(x) && 1 <= x <= parameters, column) || continue
        counts = zeros(Int, parameters)
        for (row, category) in enumerate(column)
            ranks[row] = min(ranks[row], counts[Int(category)] += 1)
        end
    end
    return ranks
end

"About `count` rows at random, and with `parameters` to fit, up to `each` of every category."
function sampled_rows(rng::Xoshiro, @nospecialize(data::Dataset), count::Int, parameters::Int; each::Int)
    rows = random_rows(rng, row_count(data)::Int, count)
    parameters == 0 && return rows
    return union(rows, findall(<=(each), category_ranks(data, parameters)::Vector{Int}))
end
