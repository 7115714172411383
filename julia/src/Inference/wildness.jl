# A formula that only approximates has nothing to hold it just beyond its rows, where some new rows are sure to fall.

"Some of the ranking rows, then as many points beyond them, each by this share of its distance from another row."
function rows_and_outskirts(problem::Problem, share::Float64)
    return shared(problem, (:outskirts, share)) do
        rng, data = Xoshiro(8), problem.ranking_data
        rows, extremes = row_count(data)::Int, unique(extreme_rows(data)::Vector{Int})
        from = [repeat(extremes, cld(PROBED_ROWS, length(extremes))); rand(rng, 1:rows, PROBED_ROWS)]
        away = rand(rng, 1:rows, length(from))
        columns = map(enumerate(data.columns)) do (j, x)
            is_categorical(problem.rules, j) && return x[[from; from]]
            low, high = lowest_reach(as_floats(x)), -lowest_reach(-as_floats(x))
            return eltype(x)[x[from]; clamp.(x[from] .+ share .* (x[from] .- x[away]), low, high)]
        end
        typeof(data)(columns, data.y[[from; from]], nothing, nothing)
    end::Dataset
end

"An end that so many rows share is a limit of the column."
const ROWS_AT_A_LIMIT = 4

"How low a column's new values may fall. They keep its sign and any limit that it shows, but a count may reach 0."
function lowest_reach(x::Vector{Float64})
    low = minimum(x)
    count(==(low), x) >= ROWS_AT_A_LIMIT && return low
    return low < 0 ? -Inf : low <= 2 && all(isinteger, x) ? 0.0 : low / 2
end

"""
The price of poles, holes and values that shoot off: between the rows and, as far as the tree leaves the targets
unexplained, just beyond them. A law may well have a pole there.
"""
function wildness_price(job::Job, tree::Tree, loss::Float64, rows::Int)
    (; problem), list = job, prices(job.problem)
    spend!(job, PROBING_WORK * length(tree))
    between, doubt = pole_price(problem, tree, loss, rows), lawlessness(problem, loss)
    doubt > 0 && problem.criterion isa Regression || return between
    is_tame = all(zip(list.outer_shares, list.outer_reaches)) do (share, reach)
        # Log-odds may be as large as they like.
        ranges = is_linked(problem.criterion.loss) ? Inf : reach
        return poles_of(problem, tree, rows_and_outskirts(problem, share), ranges) == NO_POLE
    end
    is_tame && return between
    nats = list.outer_price + rows * steepness(likelihood(problem), loss) * excess(problem, loss) * list.outer_penalty
    return between + doubt * nats
end

const PROBING_WORK = 300

"From 0 for a loss that leaves little of the targets unexplained, to 1 for one that leaves much."
function lawlessness(problem::Problem, loss::Float64)
    low, high = prices(problem).doubted_shares
    share = excess(problem, loss) / excess(problem, baseline_loss(problem))
    return share > low ? min(log(share / low) / log(high / low), 1.0) : 0.0
end
