"The formula's complexity in the user's operators, or `nothing` if it breaks a rule other than size."
function written_size(shop::Workshop, formula::Sum)
    (; rules, language) = shop.problem
    tree = isempty(formula) ? nothing : tree_of(shop.words, formula)
    tree === nothing && return nothing
    spend!(shop, 1000 + 120length(tree))
    return is_well_formed(rules, language, tree) ? complexity(rules, tree) : nothing
end

"Drop a part or settle some numbers of an exact formula. True if it is still exact."
function prune_exact!(bench::Bench, formula::Sum)
    shop = bench.shop
    draw = rand(shop.rng)
    draw < 0.6 && ((draw < 0.5 ? delete_part! : change_function!)(bench, formula) || return false)
    values, loss = fit!(shop, release!(normalise!(shop.words, formula)); iterations=20, tolerance=0.05)
    is_exact(sample_of(shop), loss) || return false
    # Rounding hides which numbers are redundant, so cuts are judged against a coarser loss.
    cut!(shop, values, loss * log_uniform(shop, 1e10, 1e18), 0.1, false; most=rand(shop.rng, 1:6))
    return is_exact(sample_of(shop), fit!(shop, normalise!(shop.words, settle!(formula)); iterations=20, tolerance=0.05)[2])
end

"A short form of an exact formula, by a walk through its rewrites that may go a little uphill."
function shortened(bench::Bench, formula::Sum, size::Int)
    shop = bench.shop
    best, least, idle = formula, size, 0
    while (idle += 1) <= 4least
        trial = clone(formula)
        spend!(shop, 4000)
        (chance(shop, 0.65) ? rewrite!(shop, trial) : prune_exact!(bench, trial)) || continue
        trial_size = written_size(shop, trial)
        trial_size !== nothing && trial_size <= min(size - 2log(rand(shop.rng)), least + 8) || continue
        formula, size = trial, trial_size
        # A rewrite can narrow the domain, as when a root of a product is split.
        size < least && is_exact(sample_of(shop), fit!(shop, formula)[2]) && ((best, least, idle) = (formula, size, 0))
    end
    return best, least
end
