# Edits made at random and judged by the fit. Each returns false if it finds no place to apply.

function delete_part!(space::Workspace, formula::Sum)
    sum = rand(space.rng, all_sums(formula))
    t = rand(space.rng, sum)
    if length(sum) > 1 && (is_constant(t) || chance(space, space.priors.delete_term))
        filter!(other -> other !== t, sum)
        return true
    end
    is_constant(t) && return false
    return keeping_size!(() -> deleteat!(t.factors, rand(space.rng, eachindex(t.factors))), space, t)
end

"Change a term by `change()`, then set its coefficient so that its values stay as near as they can."
function keeping_size!(change::F, space::Workspace, t::Term) where {F}
    before = copied_values_of(space, [t])
    before === nothing && return false
    change()
    after = values_of(space, [t])
    after === nothing && return false
    t.coefficient *= flipsign(sum(abs, before) / sum(abs, after), dot(before, after))
    t.free = true
    return isfinite(t.coefficient)
end

"Free the powers in a few terms, and let every likely column into them."
function free_powers!(space::Workspace, formula::Sum)
    (; ops, priors, rng), terms = space, all_terms(formula)
    columns = union(used_columns(formula), [random_column(space) for _ in 1:8])
    share = chance(space, priors.admit_all_columns) ? 1.0 : priors.admit_column
    chosen = chance(space, priors.free_many_terms) ? first(shuffle!(rng, terms), 4) : rand(rng, terms, rand(rng, 1:2))
    for t in chosen
        foreach(f -> f.free = has_positive_base(ops, f) && !applies(ops, f, code"exp"), t.factors)
        append!(t.factors, dormant_column(j) for j in columns if ops.positive_columns[j] && chance(space, share))
        t.free = true
    end
    return true
end

function change_power!(space::Workspace, formula::Sum)
    place = random_factor_of(_ -> true, space, formula)
    place === nothing && return false
    t, f = place
    if chance(space, space.priors.free_power)
        f.free = t.free = true
        return true
    end
    return keeping_size!(space, t) do
        step, ratio = rand(space.rng, (-1, 1, -1, 1, -0.5, 0.5)), rand(space.rng, (-1, 2, 0.5))
        wanted = chance(space, space.priors.step_power) ? f.power + step : f.power * ratio
        f.power = nearest_plain_power(space.ops, wanted, true)
    end
end

function change_column!(space::Workspace, formula::Sum)
    place = random_factor_of(f -> f.origin == COLUMN, space, formula)
    place === nothing && return false
    t, f = place
    return keeping_size!(() -> f.index = random_column(space), space, t)
end

function add_constant!(space::Workspace, formula::Sum)
    sum = random_or_nothing(space, filter!(sum -> !any(is_constant, sum), all_sums(formula)))
    return sum !== nothing && add_small_constant!(space, sum)
end

function add_small_constant!(space::Workspace, sum::Sum)
    values = values_of(space, sum)
    values === nothing && return false
    push!(sum, term(space.priors.small_constant * abs(rand(space.rng, values))))
    return true
end

"Bring in a term or a factor of another formula."
function crossover!(space::Workspace, formula::Sum, donor::Sum)
    (; priors, rng) = space
    part = clone(rand(rng, chance(space, priors.donate_top_term) ? donor : all_terms(donor)))
    is_constant(part) && return false
    if chance(space, priors.donate_term)
        sum = random_sum(space, formula, priors.curve_at_top)
        if length(sum) > 1 && chance(space, priors.donation_replaces_term)
            deleteat!(sum, rand(rng, eachindex(sum)))
        end
        basic = dictionary_block(space, BASIC_BLOCK, false)
        return insert_best_feature!(space, formula, new_probe!(sum, part.factors), [basic])
    end
    t = random_site!(space, formula)
    return keeping_size!(space, t) do
        if !is_constant(t) && chance(space, priors.donation_replaces_factor)
            deleteat!(t.factors, rand(rng, eachindex(t.factors)))
        end
        push!(t.factors, rand(rng, part.factors))
    end
end
