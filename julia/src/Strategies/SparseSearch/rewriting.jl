# The rewrites of `Formulas`, aimed at random. Each returns false if it finds no place to apply.

random_long_sum(space::Workspace, formula::Sum) =
    random_or_nothing(space, filter!(sum -> length(sum) > 1, all_sums(formula)))

"A term that has a factor for which `suits` holds, and one such factor; or `nothing`."
function random_term_with(suits::F, space::Workspace, formula::Sum) where {F}
    t = random_or_nothing(space, filter!(t -> any(suits, t.factors), all_terms(formula)))
    return t === nothing ? nothing : (t, rand(space.rng, filter(suits, t.factors)))
end

function factor_somewhere!(space::Workspace, formula::Sum)
    (; priors, rng), sum = space, random_long_sum(space, formula)
    sum === nothing && return false
    model = rand(rng, sum)
    if is_constant(model) || chance(space, priors.factor_number)
        return factor_out_number!(sum, model.coefficient, priors.equal_coefficients)
    end
    seed = rand(rng, model.factors)
    # Fitted apart, two copies of one factor differ a little. The next fit judges their union.
    if chance(space, priors.unify_copies)
        for t in sum, f in t.factors
            f !== seed && base_key(f, false) == base_key(seed, false) || continue
            f.arguments = clone(seed).arguments
        end
    end
    return factor_out!(sum, model, seed)
end

function divide_somewhere!(space::Workspace, formula::Sum)
    (; priors, rng), sum = space, random_long_sum(space, formula)
    sum === nothing && return false
    chance(space, priors.divide_by_lowest) && return divide_through!(sum, lowest_powers(sum))
    common = clone(rand(rng, sum))
    common.coefficient = abs(common.coefficient)
    by_factor = !is_constant(common) && chance(space, priors.divide_by_factor)
    return divide_through!(sum, by_factor ? term(1, rand(rng, common.factors)) : common)
end

function expand_somewhere!(space::Workspace, formula::Sum)
    expands(t::Term) = any(is_expandable, t.factors)
    sum = random_or_nothing(space, filter!(sum -> any(expands, sum), all_sums(formula)))
    sum === nothing && return false
    index = rand(space.rng, findall(expands, sum))
    return expand!(sum, index, rand(space.rng, filter(is_expandable, sum[index].factors)))
end

function push_inside_somewhere!(space::Workspace, formula::Sum)
    place = random_term_with(f -> f.origin == GROUP, space, formula)
    place === nothing && return false
    bracket, moved = place[2], rand(space.rng, place[1].factors)
    moved === bracket && return false
    is_whole = chance(space, space.priors.push_whole_factor)
    return push_inside!(bracket, moved, is_whole ? moved.power / bracket.power : sign(moved.power * bracket.power))
end

function regroup_logarithms!(space::Workspace, formula::Sum)
    is_log(t::Term) = is_logarithm(space.ops, t)
    sum = random_or_nothing(space, filter!(sum -> any(is_log, sum), all_sums(formula)))
    sum === nothing && return false
    logs = shuffle!(space.rng, filter(is_log, sum))
    merges = length(logs) > 1 && chance(space, space.priors.merge_logarithms)
    return merges ? merge_logarithms!(space.ops, sum, logs[1], logs[2]) : split_logarithm!(sum, logs[1])
end

function shift_phase_somewhere!(space::Workspace, formula::Sum)
    place = random_term_with(f -> has_phase(space.ops, f), space, formula)
    return place !== nothing && shift_phase!(space.ops, place...)
end

"In the order of `rewrite_kind_odds`."
const REWRITES = Function[
    factor_somewhere!, divide_somewhere!, expand_somewhere!, push_inside_somewhere!, regroup_logarithms!,
    shift_phase_somewhere!,
]

"One to three rewrites at random."
function rewrite!(space::Workspace, formula::Sum)
    changed, wanted = 0, rand(space.rng, (1, 1, 1, 2, 2, 3))
    for _ in 1:8
        REWRITES[weighted_choice(space.rng, space.priors.rewrite_kind_odds)](space, formula)::Bool || continue
        normalize!(space.ops, formula)
        changed += 1
        changed == wanted && break
    end
    return changed > 0
end
