# Filling the bank, one level of cost after another.

"The bank as it stands during this job's step."
function current_bank(job::Job)
    made = shared(() -> (Ref(Bank(job.problem)), ReentrantLock()), job.problem, :bank)
    slot, guard = made::Tuple{Base.RefValue{Bank},ReentrantLock}
    return lock(guard) do
        # A worker that replays lost steps needs the bank as it was then.
        if slot[].step > job.step
            slot[] = Bank(job.problem)
        end
        bank = slot[]
        bank.step = job.step
        due = bank.limits.bank_growth * (job.step + 1) * (job.step + 2)
        while !is_full(bank) && bank.work < due && !has_passed(job.deadline)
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
function call_pattern(language::Language, operator::Int)
    return Node[variable.(1:(language.operators[operator].arity)); call(language, operator)]
end

"The recipes of this cost with one call, without those that only swap the arguments of another."
function call_recipes(bank::Bank, levels::Vector{Entries}, cost::Int)
    language = bank.batch.language
    return Recipe[
        Recipe(call_pattern(language, position), costs) for (position, operator) in enumerate(language.operators) for
        costs in cost_splits(levels, operator.arity, cost - 1) if !commutes(bank, levels, position) || issorted(costs)
    ]
end

function commutes(bank::Bank, levels::Vector{Entries}, operator::Int)
    return length(levels) >= COMMUTING_COST && bank.commutes[operator]
end

recipe_tuples(bank::Bank, recipe::Recipe) = tuple_count(bank.levels[recipe.costs])

function start_level!(bank::Bank)
    cost = length(bank.levels) + 1
    cost == COMMUTING_COST + 1 && find_commuting!(bank)
    recipes = call_recipes(bank, bank.levels, cost)
    # The cheapest go first, in case the bank fills up part of the way through.
    append!(bank.pending, recipes[sortperm([-recipe_tuples(bank, recipe) for recipe in recipes])])
    append!(bank.pending, [Recipe([parameter(leaf)], Int[]) for leaf in reverse(findall(==(cost), bank.leaf_costs))])
    push!(bank.levels, Entries())
    bank.work += RECIPE_WORK * (1 + length(recipes))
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
    if bank.tried == recipe_tuples(bank, recipe)
        pop!(bank.pending)
        bank.tried = 0
    end
    pattern === nothing && return nothing
    signatures, constrained = signatures!(bank, pattern), has_caps(rules)
    bank.work += batch.count * (constrained ? CAPPED_ENTRY_WORK : ENTRY_WORK)
    keep_fillings!(batch, holes) do i
        size = Float32(complexity(rules, root_node) + filling_size(bank, batch, holes, i))
        signatures[i] != 0 && size < get(bank.smallest, signatures[i], Inf32) || return false
        size <= room(problem, rules.maxsize) || return false
        constrained && holes > 0 && cap_excess(rules, filled(bank, pattern, batch, i)) > 0 && return false
        bank.smallest[signatures[i]] = size
        push!(bank.sizes, size)
        return true
    end
    batch.count > 0 && store_entries!(bank, pattern, root, holes)
    return nothing
end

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
