# Small expressions, built bottom-up, one for each distinct output on a few probe rows
# (Udupa et al., TRANSIT, PLDI 2013).

"Operators are tested for commuting once the entries up to this cost are there."
const COMMUTING_COST = 5

"A pattern, and the cost of the entries that go into each of its holes."
struct Recipe
    pattern::Tree
    costs::Vector{Int}
end

"""
Entries come in order of cost, which is about their description length: 1 for a variable or a call,
and more for a constant that `sample` seldom draws. Its state follows from the problem and the step,
so it is shared by all islands and left out of snapshots.
"""
Base.@kwdef mutable struct Bank
    const limits::BankLimits
    const probes::Dataset
    const batch::Batch
    const leaves::Vector{Node}
    const leaf_costs::Vector{Int}
    const commutes::Vector{Bool} = fill(false, length(batch.language.operators))
    "For each probe row, the value of each entry and its hash."
    const values::Vector{Any}
    const keys::Vector{Vector{UInt32}} = [UInt32[] for _ in values]
    "For each entry, an operator or minus a leaf; its arguments; and its complexity."
    const roots::Vector{Int32} = Int32[]
    const arguments::Vector{Entries} = [Entries() for _ in 1:max_arity(batch.language)]
    const sizes::Vector{Float32} = Float32[]
    "The entries of each cost. The last level is being built."
    const levels::Vector{Entries} = Entries[]
    "The least complexity met for each hash of outputs."
    const smallest::Dict{UInt64,Float32} = Dict{UInt64,Float32}()
    "What remains of the last level, next recipe last, and the tuples of it already tried."
    const pending::Vector{Recipe} = Recipe[]
    tried::Int = 0
    bytes::Float64 = 0.0
    work::Float64 = 0.0
    step::Int = 0
end

function has_bank(problem::Problem)
    return problem.criterion isa Casewise && problem.nonnegative && !isempty(problem.language.operators)
end

function Bank(problem::Problem)
    limits = tuned(BankLimits, problem)
    few_targets = length(unique(value_hashes(problem.ranking_data.y)::Vector{UInt})) <= limits.few_targets
    probes = leading_data(problem, limits.probe_rows[few_targets ? 2 : 1])
    constants = likely_constants(problem.language.domain)
    leaves = Node[variable.(1:only(problem.inputs)); first.(constants)]
    leaf_costs = Int[fill(1, only(problem.inputs)); last.(constants)]
    values = Any[similar(probes.y, 0) for _ in 1:(row_count(probes)::Int)]
    return Bank(; limits, probes, batch=Batch(problem), leaves, leaf_costs, values)
end

"The values that `sample` draws more than once, with their costs; or a few draws if none recurs."
function likely_constants(domain::Domain; draws::Int=4096)
    domain.sample === nothing && return Tuple{Node,Int}[]
    rng, counts, distinct = Xoshiro(0), Dict{UInt,Int}(), Tuple{Node,UInt}[]
    drawn(_) = constant(domain.type <: Union{AbstractFloat,Complex} ? domain.type(rand(rng, 1:3)) : domain.sample(rng))
    for node in map(drawn, 1:draws)
        key = hash(node.value, UInt(0))::UInt
        counts[key] = get(counts, key, 0) + 1
        counts[key] == 1 && push!(distinct, (node, key))
    end
    distinct = distinct[sortperm([-counts[key] for (_, key) in distinct])]
    recurring = count(>(1), values(counts))
    recurring == 0 && return [(node, 3) for (node, _) in distinct[1:2]]
    # Values that are equally likely must not differ in cost by the luck of the draw.
    peers(key) = count(other -> counts[key] <= 3other, values(counts))
    return [(node, max(1, round(Int, log2(peers(key)) / 2))) for (node, key) in distinct[1:min(recurring, 512)]]
end

entry_count(bank::Bank) = length(bank.roots)
probe_count(bank::Bank) = length(bank.values)

function is_full(bank::Bank)
    (; bank_bytes, bank_entries, bank_work, highest_cost) = bank.limits
    return bank.bytes >= bank_bytes || entry_count(bank) >= bank_entries || bank.work >= bank_work ||
           length(bank.levels) > highest_cost
end

"The highest cost whose entries are all there."
complete_cost(bank::Bank) = max(length(bank.levels) - 1, 0)

function filling_size(bank::Bank, batch::Batch, holes::Int, i::Int)
    return sum(hole -> bank.sizes[batch.fillings[hole][i]], 1:holes; init=0.0f0)
end

"The most that the complexities of nodes may sum to in a tree of complexity `size`."
room(problem::Problem, size::Int) = problem.rules.complexity_mapping === nothing ? size + 0.5 : Inf

function append_entry!(tree::Tree, bank::Bank, entry::Integer)
    root = bank.roots[entry]
    root < 0 && return push!(tree, bank.leaves[-root])
    node = call(bank.batch.language, Int(root))
    foreach(k -> append_entry!(tree, bank, bank.arguments[k][entry]), 1:(node.arity))
    return push!(tree, node)
end

"A pattern of calls and holes, with the batch's filling `i` in the holes."
function filled(bank::Bank, pattern::Tree, batch::Batch, i::Int)
    tree = Node[]
    for node in pattern
        node.kind == VARIABLE ? append_entry!(tree, bank, batch.fillings[node.index][i]) : push!(tree, node)
    end
    return tree
end

"Charge the job for a batch's work. As in batching, a pass over the ranking rows is one evaluation."
function spend!(job::Job, batch::Batch)
    work = take_work!(batch)
    return spend!(job, work, floor(Int, work / (8 * batch.value_work * max(ranking_rows(job.problem), 64))))
end
