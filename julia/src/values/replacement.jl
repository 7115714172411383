# The best entry of the bank for one place in a tree. Only the path from there to the root is evaluated.

"Marks the place to fill. No column has this index."
const GAP = variable(0)

"""
`tree` with the best of some entries of the bank in place of a random subtree, or as an argument of a
new call above it. Returns `nothing` if none fits.
"""
function with_best_entry(job::Job, bank::Bank, batch::Batch, probes::Scorer, tree::Tree)
    (; problem, rng) = job
    root = rand(rng) < 0.25 ? length(tree) : rand(rng, eachindex(tree))
    context = rand(rng) < 0.4 ? spliced(tree, span(tree, root), [GAP]) : combined(job, tree, root, only(problem.inputs), [GAP])
    gap = findfirst(node -> node === GAP, context)::Int
    space = room(problem, useful_size(job)) - sum(node -> (node !== GAP) * complexity(problem.rules, node), context)
    # Every tenfold longer scan is made about ten times less often.
    count = floor(Int, min(entry_count(bank), 400 / rand(rng)^1.2))
    entries = Int32[entry for entry in 1:count if bank.sizes[entry] <= space]
    spend!(job, count + scoring_work(problem, tree, probe_count(bank)))
    pattern = isempty(entries) ? nothing : gap_pattern(probes, context, gap, length(context))
    pattern === nothing && return nothing
    best = race(job, bank, batch, pattern, entries)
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
    totals = zeros(length(entries))
    for (seen, row) in enumerate(randperm(job.rng, probe_count(bank)))
        groups = Groups(bank.keys[row], entries)
        losses = Float64[]
        for offset in 0:BATCH_SIZE:(length(groups.firsts) - 1)
            load_tuples!(batch, [groups.firsts], offset)
            append!(losses, view(probe_losses!(batch, job, bank, pattern, row), 1:(batch.count)))
        end
        totals .+= view(losses, groups.group_of)
        spend!(job, 400 + grouping_work(groups) + 2length(entries))
        spend!(job, batch)
        seen >= 4 && iseven(seen) && length(entries) > 32 || continue
        bar = sort!(rand(job.rng, totals, 16))[8]
        kept = findall(total -> total <= bar && isfinite(total), totals)
        entries, totals = entries[kept], totals[kept]
        isempty(entries) && return nothing
    end
    best = argmin(i -> (totals[i], bank.sizes[entries[i]], rand(job.rng)), eachindex(entries))
    return isfinite(totals[best]) ? entries[best] : nothing
end
