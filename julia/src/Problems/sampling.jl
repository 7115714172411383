# Every subsample of a table is drawn here.

"`count` different rows out of `total`, in random order, in time that follows `count`."
function random_rows(rng::Xoshiro, total::Int, count::Int)
    2count > total && return randperm(rng, total)[1:min(count, total)]
    return unique!(rand(rng, 1:total, 2count + 32))[1:count]
end

"""
How likely each row is to be drawn, up to a factor. Half goes by weight, since a few rows may carry
it all, and half does not, since rows weighted by their inverse variance all tell as much.
"""
function importance(@nospecialize data::Dataset)
    weights = data.weights::Union{Nothing,Vector{Float64}}
    weights === nothing && return ones(row_count(data)::Int)
    mean = sum(weights) / weighted_rows(data)::Int
    return [weight > 0 ? (1 + weight / mean) / 2 : 0.0 for weight in weights]
end

"The share of a subsample that goes to its favoured rows."
const FAVOURED_SHARE = 0.2

"""
About `count` rows in random order, with all that are `required` and more than their share of the
`favoured`. Each is weighted by the inverse of its chance (Horvitz and Thompson, 1952), so that a
loss on them estimates the table's. Unless `reweight`, chances are equal and weights stay as they are.
"""
function subsample(
    rng::Xoshiro, @nospecialize(data::Dataset), count::Int; required=Int[], favoured=Int[], reweight::Bool=true
)
    total = row_count(data)::Int
    if count >= total || !reweight || (data.weights === nothing && isempty(required) && isempty(favoured))
        return subset(data, shuffle!(rng, union(even_rows(rng, data, count), required, first(favoured, count ÷ 5))))
    end
    chances = importance(data)
    chances .*= count * (1 - FAVOURED_SHARE * !isempty(favoured)) / sum(chances)
    chances[favoured] .+= FAVOURED_SHARE * count / length(favoured)
    chances[required] .= 1.0
    rows = shuffle!(rng, Int[row for row in 1:total if rand(rng) < chances[row]])
    drawn = subset(data, rows)
    weights = something(drawn.weights, ones(length(rows)))::Vector{Float64}
    return with_weights(drawn, weights .* (length(rows) / total) ./ min.(chances[rows], 1.0))
end

"Rows at equal chances. Where few carry weight, as under a mask, as many again are drawn from those."
function even_rows(rng::Xoshiro, @nospecialize(data::Dataset), count::Int)
    rows, weights = random_rows(rng, row_count(data)::Int, count), data.weights::Union{Nothing,Vector{Float64}}
    weights === nothing && return rows
    carrying = findall(>(0), weights)
    2length(carrying) >= length(weights) && return rows
    return union(rows, carrying[random_rows(rng, length(carrying), count)])
end

"The rows that carry weight, in a random order that follows their `importance` (Efraimidis and Spirakis, 2006)."
function shuffled_rows(rng::Xoshiro, @nospecialize data::Dataset)
    keys = [-log(rand(rng)) / size for size in importance(data)]
    return filter!(row -> isfinite(keys[row]), sortperm(keys))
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

const ROWS_OF_A_CATEGORY = 8

"The rows that no ranking sample may lack."
function essential_rows(@nospecialize(data::Dataset), parameters::Int)
    parameters == 0 && return extreme_rows(data)::Vector{Int}
    ranks = category_ranks(data, parameters)::Vector{Int}
    return union(extreme_rows(data)::Vector{Int}, findall(<=(ROWS_OF_A_CATEGORY), ranks))
end

"A level that is drawn brings at least about this many of its rows, if it has them."
const ROWS_OF_A_LEVEL = 16

"""
About `count` rows, from as few levels of the column with the most as that takes, since a constant of a level can be
fitted only to several of its rows. A larger count gives the same levels and more.
"""
function whole_levels(rules::Rules, @nospecialize(data::Dataset), count::Int)
    codes, sizes = Int.(as_floats(data.columns[argmax(rules.levels)])), zeros(Int, maximum(rules.levels))
    foreach(code -> sizes[code] += 1, codes)
    share, chances = count / length(codes), zeros(length(sizes))
    # Where there is room, every level is drawn, however large the others are.
    count = count >= 2ROWS_OF_A_LEVEL * length(sizes) ? typemax(Int) : count
    for level in sortperm(hash.(eachindex(sizes)))
        most = max(share * sizes[level], ROWS_OF_A_LEVEL)
        chances[level] = (count > 0) * most / max(sizes[level], most)
        count -= ceil(Int, chances[level] * sizes[level])
    end
    return filter(row -> hash(row) / typemax(UInt) < chances[codes[row]], eachindex(codes))
end
