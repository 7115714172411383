# Small expressions, built bottom-up, one for each distinct output on a few probe rows
# (Udupa et al., TRANSIT, PLDI 2013).

"The bank stops at this many bytes of values. Spare capacity and garbage keep it under 512 MB."
const BANK_BYTES = 160 * 2^20
const BANK_ENTRIES = 600_000
const BANK_WORK = 2e9
const HIGHEST_COST = 40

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
    return has_cases(problem) && problem.nonnegative && length(problem.inputs) == 1 && problem.parameters == 0 &&
           !isempty(problem.language.operators)
end

function Bank(problem::Problem)
    rows = telling_rows(problem)
    # Rows with few different targets tell less each.
    few_targets = length(unique(value_hashes(problem.judge.y)::Vector{UInt})) <= 4
    probes = subset(problem.judge, rows[1:min(length(rows), few_targets ? 64 : 20)])::Dataset
    constants = likely_constants(problem.language.domain)
    leaves = Node[variable.(1:only(problem.inputs)); first.(constants)]
    leaf_costs = Int[fill(1, only(problem.inputs)); last.(constants)]
    values = Any[similar(probes.y, 0) for _ in 1:(row_count(probes)::Int)]
    return Bank(; probes, batch=Batch(problem), leaves, leaf_costs, values)
end

"The values that `sample` draws more than once, with their costs; or a few draws if none recurs."
function likely_constants(domain::Domain; draws::Int=4096)
    domain.sample === nothing && return Tuple{Node,Int}[]
    rng, counts, distinct = Xoshiro(0), Dict{UInt,Int}(), Tuple{Node,UInt}[]
    drawn(_) = constant(domain.type <: Union{AbstractFloat,Complex} ? domain.type(rand(rng, 1:3)) : domain.sample(rng))
    for node in map(drawn, 1:draws)
        key = hash(node.value, UInt(0))::UInt
        (counts[key] = get(counts, key, 0) + 1) == 1 && push!(distinct, (node, key))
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
    return bank.bytes >= BANK_BYTES || entry_count(bank) >= BANK_ENTRIES || bank.work >= BANK_WORK ||
           length(bank.levels) > HIGHEST_COST
end

"The highest cost whose entries are all there."
complete_cost(bank::Bank) = max(length(bank.levels) - 1, 0)

"The bank as it stands during this job's step. It grows slowly at first, so that easy fits stay quick."
function current_bank(job::Job)
    slot, guard = shared(() -> (Ref(Bank(job.problem)), ReentrantLock()), job.problem, :bank)::Tuple{Base.RefValue{Bank},ReentrantLock}
    return lock(guard) do
        slot[].step > job.step && (slot[] = Bank(job.problem))
        bank = slot[]
        bank.step = job.step
        while !is_full(bank) && bank.work < 5e6 * (job.step + 1) * (job.step + 2) && !has_passed(job.deadline)
            isempty(bank.pending) ? start_level!(bank) : try_next_tuples!(bank, job.problem)
            bank.work += take_work!(bank.batch)
        end
        return bank
    end
end

"Each way to give `holes` holes entries whose costs sum to `total`."
function cost_splits(levels::Vector{Entries}, holes::Int, total::Int)
    holes == 0 && return total == 0 ? [Int[]] : Vector{Int}[]
    costs = filter(cost -> !isempty(levels[cost]), 1:min(length(levels), total - holes + 1))
    return Vector{Int}[[cost; rest] for cost in costs for rest in cost_splits(levels, holes - 1, total - cost)]
end

"A call of one operator on holes."
call_pattern(language::Language, operator::Int) = Node[variable.(1:(language.operators[operator].arity)); call(language, operator)]

"The recipes of this cost with one call, without those that only swap the arguments of another."
function call_recipes(bank::Bank, levels::Vector{Entries}, cost::Int)
    language = bank.batch.language
    return Recipe[
        Recipe(call_pattern(language, position), costs) for (position, operator) in enumerate(language.operators) for
        costs in cost_splits(levels, operator.arity, cost - 1) if !bank.commutes[position] || issorted(costs)
    ]
end

recipe_tuples(bank::Bank, recipe::Recipe) = tuple_count(bank.levels[recipe.costs])

function start_level!(bank::Bank)
    cost = length(bank.levels) + 1
    cost == 6 && find_commuting!(bank)
    recipes = call_recipes(bank, bank.levels, cost)
    # The cheapest go first, in case the bank fills up part of the way through.
    append!(bank.pending, recipes[sortperm([-recipe_tuples(bank, recipe) for recipe in recipes])])
    append!(bank.pending, [Recipe([parameter(leaf)], Int[]) for leaf in reverse(findall(==(cost), bank.leaf_costs))])
    push!(bank.levels, Entries())
    bank.work += 1000 * (1 + length(recipes))
    return nothing
end

"Find the binary operators whose arguments can swap, by trying pairs of entries from all levels."
function find_commuting!(bank::Bank)
    (; batch), rng = bank, Xoshiro(0)
    entry_count(bank) > 1 || return nothing
    reset!(batch, 2, 128)
    foreach(filling -> filling .= rand(rng, 1:entry_count(bank), BATCH_SIZE), batch.fillings)
    for (position, operator) in enumerate(batch.language.operators)
        operator.arity == 2 || continue
        pattern = call_pattern(batch.language, position)
        bank.commutes[position] = signatures!(bank, pattern) == signatures!(bank, pattern[[2, 1, 3]])
    end
end

"A hash of the outputs of each filling of the bank's batch, or 0 for one that is ever invalid."
function signatures!(bank::Bank, pattern::Tree)
    (; batch) = bank
    reset!(batch, 0, batch.count)
    signatures, keys = ones(UInt64, batch.count), Vector{UInt32}(undef, batch.count)
    for row in 1:probe_count(bank)
        hash_results!(keys, evaluate!(batch, pattern, bank.values[row], row), batch)
        @. signatures = bitrotate((signatures ⊻ keys) * 0x9e3779b97f4a7c15, 29)
    end
    return signatures .*= view(batch.valid, 1:(batch.count))
end

"A tree without holes as a pattern: its values on the probe rows, or `nothing` if one is invalid."
function as_pattern(scorer::Scorer, tree::Tree)
    values = predictions(scorer, tree)
    return values === nothing ? nothing : [constant(values)]
end

function try_next_tuples!(bank::Bank, problem::Problem)
    (; batch), (; rules), recipe = bank, problem, bank.pending[end]
    holes = length(recipe.costs)
    root = holes == 0 ? -(recipe.pattern[1].value::Int) : Int(recipe.pattern[end].index)
    root_node = holes == 0 ? bank.leaves[-root] : recipe.pattern[end]
    pattern = holes == 0 ? as_pattern(Scorer(problem, bank.probes), [root_node]) : recipe.pattern
    load_tuples!(batch, bank.levels[recipe.costs], bank.tried)
    bank.tried += batch.count
    bank.tried == recipe_tuples(bank, recipe) && (pop!(bank.pending); bank.tried = 0)
    pattern === nothing && return nothing
    signatures, constrained = signatures!(bank, pattern), !isempty(rules.argument_caps) || !isempty(rules.nesting_caps)
    bank.work += batch.count * (constrained ? 300 : 30)
    keep_fillings!(batch, holes) do i
        size = Float32(complexity(rules, root_node) + filling_size(bank, batch, holes, i))
        signatures[i] != 0 && size < get(bank.smallest, signatures[i], Inf32) && size <= room(problem, rules.maxsize) || return false
        constrained && holes > 0 && !within_caps(rules, filled(bank, pattern, batch, i)) && return false
        bank.smallest[signatures[i]] = size
        push!(bank.sizes, size)
        return true
    end
    batch.count > 0 && store_entries!(bank, pattern, root, holes)
    return nothing
end

filling_size(bank::Bank, batch::Batch, holes::Int, i::Int) = sum(hole -> bank.sizes[batch.fillings[hole][i]], 1:holes; init=0.0f0)

"The most that the complexities of nodes may sum to in a tree of complexity `size`."
room(problem::Problem, size::Int) = problem.rules.complexity_mapping === nothing ? size + 0.5 : Inf

function store_entries!(bank::Bank, pattern::Tree, root::Int, holes::Int)
    (; batch), count = bank, bank.batch.count
    keys = Vector{UInt32}(undef, count)
    for row in 1:probe_count(bank)
        results = evaluate!(batch, pattern, bank.values[row], row)
        hash_results!(keys, results, batch)
        append!(bank.keys[row], keys)
        append_results!(bank.values[row], results, batch)
    end
    append!(bank.levels[end], entry_count(bank) .+ (1:count))
    append!(bank.roots, fill(root, count))
    for (hole, arguments) in enumerate(bank.arguments)
        append!(arguments, hole <= holes ? batch.fillings[hole][1:count] : zeros(Int32, count))
    end
    bytes = count * (64 + probe_count(bank) * (4 + value_bytes(bank.values[1][end])))
    bank.bytes += bytes
    bank.work += bytes / 2
    return nothing
end

# Counted by contents, since memory layouts differ between versions of Julia.
function value_bytes(@nospecialize value)::Int
    isbits(value) && return sizeof(value)
    value isa Array && !isbitstype(eltype(value)) && return 64 + sum(value_bytes, value; init=0)
    value isa Union{Array,String} && return (value isa Array ? 80 : 24) + sizeof(value)
    return value isa Tuple || !ismutable(value) ? sum(i -> value_bytes(getfield(value, i)), 1:nfields(value); init=8) : 256
end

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

"Charge the job for a batch's work. As in batching, a pass over the judge's rows is one evaluation."
function spend!(job::Job, batch::Batch)
    work = take_work!(batch)
    return spend!(job, work, floor(Int, work / (8 * batch.value_work * max(row_total(job.problem), 64))))
end
