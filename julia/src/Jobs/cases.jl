# The few rows on which a job compares or fits its candidates.

"""
The distinct ranking rows, shuffled and then ordered so that each target value comes once before any
comes twice. Any first few of them then hold the rare targets too, or a template's rare categories.
"""
function diverse_rows(problem::Problem)
    return shared(problem, :diverse_rows) do
        data = problem.ranking_data
        targets = value_hashes(data.y)::Vector{UInt}
        keys = copy(targets)
        for j in 1:(length(data.columns)::Int)
            keys .= hash.(value_hashes(data.columns[j])::Vector{UInt}, keys)
        end
        rows = unique(row -> keys[row], [hard_places(problem); shuffled_rows(Xoshiro(0), data)])
        earlier = Dict{UInt,Int}()
        rows = rows[sortperm([earlier[targets[row]] = get(earlier, targets[row], 0) + 1 for row in rows])]
        problem.parameters == 0 && return rows
        return rows[sortperm(category_ranks(subset(data, rows), problem.parameters)::Vector{Int})]
    end::Vector{Int}
end

"Where the plan's hard rows stand among the ranking rows, in random order."
function hard_places(problem::Problem)
    (; hard_rows), sources = problem.plan, problem.ranking_data.source_rows::Union{Nothing,Vector{Int}}
    return sources === nothing ? shuffle(Xoshiro(0), hard_rows) : findall(in(Set(hard_rows)), sources)
end

"The first `count` diverse rows, and a few more for each of a template's parameters."
leading_rows(problem::Problem, count::Int) = first(diverse_rows(problem), count + 3problem.parameters)

function leading_data(problem::Problem, count::Int)
    return shared(() -> subset(problem.ranking_data, leading_rows(problem, count)), problem, (:leading, count))::Dataset
end

"Rows enough to compare trees by, and to fit the constants of a promising one."
const MOST_CASES, FITTING_ROWS = 96, 512

# Counted by contents, since memory layouts differ between versions of Julia.
function value_bytes(@nospecialize value)::Int
    isbits(value) && return sizeof(value)
    value isa Array && !isbitstype(eltype(value)) && return 64 + sum(value_bytes, value; init=0)
    value isa Union{Array,String} && return (value isa Array ? 80 : 24) + sizeof(value)
    return ismutable(value) ? 256 : sum(i -> value_bytes(getfield(value, i)), 1:nfields(value); init=8)
end

"""
The bytes beyond which a value has outgrown the data. Nothing else checks a string that doubles from
one generation to the next while its loss stays the same.
"""
function oversize(problem::Problem)
    return shared(problem, :oversize) do
        (; columns, y), largest = problem.ranking_data, 0
        for column in Any[columns..., y], row in 1:min(ranking_rows(problem), 64)
            largest = max(largest, value_bytes(column[row]))
        end
        return 256 + 4largest
    end::Int
end
