# The best entry of the bank for one place in a tree. Only the path from there to the root is evaluated.

"Marks the place to fill. No column has this index."
const GAP = variable(0)

"""
`tree` with the best of some entries of the bank in place of a random subtree, or as an argument of a
new call above it. Returns `nothing` if none fits.
"""
function with_best_entry(job::Job, bank::Bank, probes::Scorer, tree::Tree)
    (; problem, rng), (; limits) = job, bank
    root = rand(rng) < limits.replace_at_root ? length(tree) : rand(rng, eachindex(tree))
    context = rand(rng) < limits.replace_subtree ? spliced(tree, span(tree, root), [GAP]) :
              combined(job, tree, root, only(problem.inputs), [GAP])
    gap = findfirst(node -> node === GAP, context)::Int
    space = room(problem, useful_size(job)) - sum(node -> (node !== GAP) * complexity(problem.rules, node), context)
    # Every tenfold longer scan is made about ten times less often.
    count = floor(Int, min(entry_count(bank), limits.least_scan / rand(rng)^1.2))
    entries = filter!(entry -> bank.sizes[entry] <= space, Entries(1:count))
    spend!(job, count + scoring_work(problem, tree, probe_count(bank)))
    pattern = isempty(entries) ? nothing : gap_pattern(probes, context, gap, length(context))
    pattern === nothing && return nothing
    best = race(job, bank, thread_batch(problem), pattern, entries)
    return best === nothing ? nothing : spliced(context, gap:gap, append_entry!(Node[], bank, best))
end

"The subtree at `root` as a pattern with one hole, or `nothing` if a part beside the path is invalid."
function gap_pattern(@nospecialize(probes::Scorer), context::Tree, gap::Int, root::Int)
    root == gap && return [variable(1)]
    gap in span(context, root) || return as_pattern(probes, context[span(context, root)])::Union{Nothing,Tree}
    pattern = Node[]
    for range in argument_spans(context, root)
        part = gap_pattern(probes, context, gap, last(range))
        part === nothing && return nothing
        append!(pattern, part)
    end
    return push!(pattern, context[root])
end

"The entry of least loss, then least size. The worse ones are dropped as the probe rows go by."
function race(job::Job, bank::Bank, batch::Batch, pattern::Tree, entries::Entries)
    totals, losses, groups = zeros(length(entries)), zeros(length(entries)), reset!(batch, 1, 0).groups[1]
    for (seen, row) in enumerate(randperm(job.rng, probe_count(bank)))
        spend!(job, group!(groups, bank.keys[row], entries) + racing_work(length(entries)))
        for offset in 0:BATCH_SIZE:(length(groups.firsts) - 1)
            load_tuples!(batch, [groups.firsts], offset)
            copyto!(losses, offset + 1, probe_losses!(batch, job, bank, pattern, row), 1, batch.count)
        end
        spend!(job, batch)
        @inbounds for i in eachindex(totals)
            totals[i] += losses[groups.group_of[i]]
        end
        seen >= 4 && iseven(seen) && length(entries) > 32 && keep_better_half!(job, entries, totals, seen >= 12)
    end
    least = minimum(totals)
    isfinite(least) || return nothing
    return argmin(entry -> bank.sizes[entry] + rand(job.rng, Float32), entries[totals .== least])
end

"Ties stay, until it is `late` and they are likely to last: then the costlier ones go."
function keep_better_half!(job::Job, entries::Entries, totals::Vector{Float64}, late::Bool)
    bar, kept = sort!(rand(job.rng, totals, 16))[8], 0
    for i in eachindex(entries)
        totals[i] < bar || (totals[i] == bar && !(late && 2kept > length(entries))) || continue
        kept += 1
        entries[kept], totals[kept] = entries[i], totals[i]
    end
    return resize!(entries, kept), resize!(totals, kept)
end
