"""
The formula's complexity in the user's operators, or `nothing` if it breaks a rule other than size.
If `lenient`, a broken rule only adds to it: such a formula is no answer, but may lead to one.
"""
function written_size(shop::Workshop, formula::Sum, lenient::Bool)
    (; rules, language) = shop.problem
    tree = answer_tree(shop, formula)
    tree === nothing && return nothing
    spend!(shop, 1000 + 120length(tree))
    is_well_formed(rules, language, tree) && return complexity(rules, tree)
    return lenient ? complexity(rules, tree) + 4 : nothing
end

"Drop a part or settle some numbers of an exact formula. True if it is still exact."
function prune_exact!(shop::Workshop, formula::Sum)
    draw = rand(shop.rng)
    draw < 0.7 && ((draw < 0.6 ? delete_part! : change_function!)(shop, formula) || return false)
    draw < 0.2 && !isempty(normalise!(shop.words, formula)) && add_constant!(shop, formula)
    values, loss = fit!(shop, release!(normalise!(shop.words, formula)); iterations=20, tolerance=0.05)
    is_exact(sample_of(shop), loss) || return false
    # Rounding hides which numbers are redundant, so cuts are judged against a coarser loss.
    cut!(shop, values, loss * log_uniform(shop, 1e10, 1e18), 0.1, false; most=rand(shop.rng, 1:6))
    _, loss = fit!(shop, normalise!(shop.words, settle!(formula)); iterations=20, tolerance=0.05)
    return is_exact(sample_of(shop), loss)
end

"A short form of an exact formula, and its size. A few rows are enough to tell that it stays exact."
function shortened(shop::Workshop, formula::Sum, size::Int)
    return with_workshop(shop.problem, shop.rng, 1, false) do small
        result = walk_to_shortest(small, formula, size)
        spend!(shop, small.fitter.tape.work)
        return result
    end
end

"A walk through rewrites and prunings, which may go a little uphill."
function walk_to_shortest(shop::Workshop, formula::Sum, size::Int)
    best, least, idle = formula, size, 0
    while (idle += 1) <= min(4least, 160)
        trial = clone(formula)
        spend!(shop, 4000)
        (chance(shop, 0.65) ? rewrite!(shop, trial) : prune_exact!(shop, trial)) || continue
        trial_size = written_size(shop, trial, true)
        trial_size !== nothing && trial_size <= min(size - 2log(rand(shop.rng)), least + 8) || continue
        # A rewrite can narrow the domain, as when a root of a product is split.
        is_exact(sample_of(shop), fit!(shop, trial; iterations=4)[2]) || continue
        formula, size = trial, trial_size
        size < least && ((best, least, idle) = (formula, size, 0))
    end
    return best, least
end
