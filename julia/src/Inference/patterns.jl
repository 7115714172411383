# Whether residuals resemble those of nearby rows. Noise does not, and the error of a wrong form does.

"A table of more columns is not searched for a pattern along each."
const MOST_ORDERED_COLUMNS = 12

"For each column of rows that the problem keeps hold of, those rows in its order. Ties fall at random."
function column_orders(problem::Problem, @nospecialize data::Dataset)
    return shared(problem, (:orders, objectid(data))) do
        length(data.columns)::Int <= MOST_ORDERED_COLUMNS || return Vector{Int}[]
        Vector{Int}[order_of(as_floats(x)) for x in data.columns]
    end::Vector{Vector{Int}}
end

function order_of(x::Vector{Float64})
    rows = randperm(Xoshiro(5), length(x))
    return rows[sortperm(x[rows])]
end

"The correlation of each residual with the one before it in `order`."
function serial_correlation(residuals::Vector{Float64}, order::Vector{Int})
    products = 0.0
    @inbounds @simd for i in 2:length(order)
        products += residuals[order[i]] * residuals[order[i - 1]]
    end
    return products / (dot_product(residuals, residuals) + floatmin(Float64))
end

"Rows as points, by their ranks in some columns, so that no unit or skew decides which are near."
struct Neighbourhood
    ranks::Vector{Vector{Float32}}
    "Each row's two nearest, or zeros until they are asked for."
    nearest::Vector{NTuple{2,Int}}
end

"The neighbourhood of rows that the problem keeps hold of, in the columns that a tree reads."
function Neighbourhood(problem::Problem, @nospecialize(data::Dataset), tree::Tree)
    used = is_template(problem) ? Int[] : sort!(unique!(Int[node.index for node in tree if node.kind == VARIABLE]))
    columns = isempty(used) ? collect(1:min(length(data.columns)::Int, MOST_ORDERED_COLUMNS)) : used
    ranks = map(columns) do j
        rank() = Vector{Float32}(invperm(order_of(as_floats(data.columns[j]))))
        shared(rank, problem, (:ranks, objectid(data), j))::Vector{Float32}
    end
    blank() = fill((0, 0), row_count(data)::Int)
    nearest = shared(blank, problem, (:nearest, objectid(data), hash(columns)))::Vector{NTuple{2,Int}}
    return Neighbourhood(ranks, nearest)
end

"The two rows nearest to each of `rows`."
function neighbours(neighbourhood::Neighbourhood, rows::AbstractVector{Int})
    (; ranks, nearest), distances = neighbourhood, zeros(Float32, length(neighbourhood.nearest))
    for row in rows
        # Another thread may be writing the same pair.
        all(>(0), nearest[row]) && continue
        fill!(distances, 0)
        for rank in ranks
            distances .+= abs2.(rank .- rank[row])
        end
        distances[row] = Inf32
        nearest[row] = two_least(distances)
    end
    return nearest[rows]
end

function two_least(values::Vector{Float32})
    first, second, least, next = 1, 1, Inf32, Inf32
    for (i, value) in enumerate(values)
        value < next || continue
        first, second, least, next = value < least ? (i, first, value, least) : (first, i, least, value)
    end
    return first, second
end

const MOST_COMPARED_ROWS = 512

"The correlation of residuals with those of the nearest rows, and how many pairs show it."
function neighbour_correlation(neighbourhood::Neighbourhood, residuals::Vector{Float64})
    rows = 1:cld(length(residuals), MOST_COMPARED_ROWS):length(residuals)
    own, others = residuals[rows], residuals[first.(neighbours(neighbourhood, rows))]
    size = sqrt(dot_product(own, own)) * sqrt(dot_product(others, others))
    return 0 < size < Inf ? dot_product(own, others) / size : 0.0, length(rows)
end

"Rows are lopsided if their mean rank in a column is this many of its standard errors from the middle."
const LOPSIDED_ERRORS = 3.5

"Whether these rows keep to one end of some column, or to both, more than rows at random would."
function is_lopsided(neighbourhood::Neighbourhood, rows::Vector{Int})
    return any(neighbourhood.ranks) do rank
        places = Float64[(rank[row] - 0.5) / length(rank) - 0.5 for row in rows]
        max(abs(sum(places)), sum(place -> 2abs(place) - 0.5, places)) > LOPSIDED_ERRORS * sqrt(length(rows) / 12)
    end
end

"The orders of the columns whose values mostly differ. What the rows of one level share is for the equation to say."
function series_orders(problem::Problem)
    return shared(problem, :series_orders) do
        data = problem.ranking_data
        is_series(j) = 2length(unique(as_floats(data.columns[j]))) > row_count(data)::Int
        Vector{Int}[order for (j, order) in enumerate(column_orders(problem, data)) if is_series(j)]
    end::Vector{Vector{Int}}
end

"The most correlation that earns credit, and the price of naming any."
const MOST_CORRELATION, PATTERN_PRICE = 0.95, 2.0

"""
Residuals that follow each other along a column, as in a time series, are shorter to send each from the one
before. Without this credit, terms would be paid for tracing them. `residuals` are those at the best constants, since
any others leave a pattern. Labels have no such code.
"""
function pattern_credit(problem::Problem, residuals::Vector{Float64}, rows::Int)
    orders = series_orders(problem)
    (isempty(orders) || is_linked(problem.criterion.loss)) && return 0.0
    correlation = clamp(maximum(order -> serial_correlation(residuals, order), orders), 0, MOST_CORRELATION)
    seen = effective_rows(problem)
    saving = -seen / 2 * log1p(-correlation^2) - PATTERN_PRICE - log(length(orders) * sqrt(seen))
    return saving > 0 ? saving * rows / seen : 0.0
end

"The residuals that a solved fit would have after its step."
function settled_residuals(fitter::Fitter)
    (; tape, equations), residuals = fitter, copy(fitter.residuals)
    for (j, (move, scale)) in enumerate(zip(equations.move, equations.scales))
        slopes = jacobian_column(tape, j)
        @simd for row in eachindex(residuals)
            @inbounds residuals[row] -= move * scale * slopes[row]
        end
    end
    return residuals
end
