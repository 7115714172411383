# Edits chosen by their first-order effect. A term's column of the Jacobian says how the loss feels
# a change at that place, so one matrix product ranks a block of features as changes to it.

"""
Linearize the formula, and return the effect on each row of the coefficient of `probe` with the
residuals to be explained. Those include the share of `old`, a term that is about to go. The QR
is left holding them, less what the remaining numbers can explain.
"""
function linearize_at!(space::Workspace, formula::Sum, probe::Term, old::Union{Nothing,Term})
    (; qr, fitter), (; tape), (; slots) = space, space.fitter, space.program
    probe.free = true
    if old !== nothing
        old.free = true
    end
    isfinite(plain_loss!(fitter, load!(space, formula))) && seed_adjoints!(fitter) || return nothing
    backward!(tape)
    function effect_of(t::Term)
        own = findfirst(slot -> slot.term === t && slot.role != POWER, slots)::Int
        derivatives, unit = jacobian_column(tape, own), slots[own].role == LOG_COEFFICIENT ? 1 / t.coefficient : 1.0
        return [unit * derivatives[i] for i in 1:(tape.rows)]
    end
    effect, target = effect_of(probe), copy(fitter.residuals)
    is_moderate(largest_size(effect)) || return nothing
    gone = Term[]
    if old !== nothing
        target .+= old.coefficient .* effect_of(old)
        push!(append!(gone, all_terms([old])), probe)
    end
    start_fit!(qr, target)
    for (i, slot) in enumerate(slots)
        stays = slot.term.coefficient != 0 && !any(t -> t === slot.term, gone)
        stays && add_column!(qr, jacobian_column(tape, i))
    end
    spend!(space, orthogonalizing_work(tape.rows, qr.count))
    return effect, target
end

function best_feature(space::Workspace, blocks::Vector{FeatureBlock}, effect::Vector{Float64})
    best = Feature[]
    foreach(block -> screen!(best, space, block, effect, 5), blocks)
    return isempty(best) ? nothing : choose(space, best, space.priors.greed[1])
end

"""
Make `probe`, a term with coefficient 0, its best multiple by a feature. If `old` is given, the new
term takes its place.
"""
function insert_best_feature!(
    space::Workspace, formula::Sum, probe::Term, blocks::Vector{FeatureBlock}, old::Union{Nothing,Term}=nothing
)
    linearized = linearize_at!(space, formula, probe, old)
    linearized === nothing && return false
    effect, target = linearized
    feature = best_feature(space, blocks, effect)
    feature === nothing && return false
    # The best coefficient with all else held, which is safer to start from than the joint one.
    effect .*= scaled_values(feature)
    probe.coefficient = dot_product(effect, target) / dot_product(effect, effect) / scale_of(feature)
    append!(probe.factors, term_of(feature).factors)
    if old !== nothing
        old.coefficient = 0.0
    end
    return isfinite(probe.coefficient)
end

"Replace the term `old` by the best multiple of those of its factors that are `kept`."
function replace_term!(space::Workspace, formula::Sum, old::Term, kept::Vector{Factor}, blocks::Vector{FeatureBlock})
    sum = first(filter!(sum -> any(t -> t === old, sum), all_sums(formula)))
    return insert_best_feature!(space, formula, new_probe!(sum, clone.(kept)), blocks, old)
end

function new_probe!(sum::Sum, factors::Vector{Factor}=Factor[])
    push!(sum, Term(0.0, factors, true))
    return sum[end]
end

"Some of the factors of one term of the sum."
function some_factors(space::Workspace, sum::Sum)
    return filter(_ -> chance(space, space.priors.shared_factor), clone(rand(space.rng, sum)).factors)
end

"Add a term to some sum: perhaps a multiple of part of a neighbour."
function add_term!(space::Workspace, formula::Sum)
    sum = random_sum(space, formula, space.priors.guided_at_top)
    factors = chance(space, space.priors.share_factors) ? some_factors(space, sum) : Factor[]
    return insert_best_feature!(space, formula, new_probe!(sum, factors), some_blocks(space, false, 2))
end

"A term to multiply: one that is there, or a new one around a whole sum."
function random_site!(space::Workspace, formula::Sum)
    sum = random_sum(space, formula, space.priors.guided_at_top)
    if length(sum) > 1 && chance(space, space.priors.bracket_site)
        divide_through!(sum, term(1))
    end
    return rand(space.rng, sum)
end

"Multiply a term by a feature, perhaps in place of some of its factors."
function replace_factors!(space::Workspace, formula::Sum)
    (; priors), t = space, random_site!(space, formula)
    dropped = is_constant(t) || chance(space, priors.keep_all_factors) ? nothing : rand(space.rng, t.factors)
    share = dropped === nothing ? 1.0 : chance(space, priors.drop_all_factors) ? 0.0 : priors.keep_other_factor
    kept = filter(f -> f !== dropped && chance(space, share), t.factors)
    return replace_term!(space, formula, t, kept, some_blocks(space, false, 2))
end

"Move some factors of `t` into a bracket of their own, without changing its value. Returns the bracket's sum."
function enclose_factors!(space::Workspace, t::Term)
    (; priors), inner, seed = space, term(1), rand(space.rng, t.factors)
    other_power = sign(seed.power) * random_power(space, (1, 1, 0.5, 2))
    power = is_free(seed) || chance(space, priors.bracket_keeps_power) ? seed.power : other_power
    for f in t.factors
        f === seed || (chance(space, priors.bracket_takes_factor) && isinteger(f.power / power)) || continue
        push!(inner.factors, raised(f, f.power / power))
        f.power = 0.0
    end
    return only(last(push!(filter!(f -> f.power != 0, t.factors), group([inner], power))).arguments)
end

"Open a sum inside a term, without changing its value, and add the best feature to it."
function open_bracket!(space::Workspace, formula::Sum)
    (; ops, priors), t = space, random_site!(space, formula)
    kind = weighted_choice(space.rng, priors.bracket_odds)
    if kind == 1 && offers(ops, code"exp")
        inner = Term[]
        push!(t.factors, applied(ops.positions[code"exp"], inner))
    elseif kind <= 2 || is_constant(t)
        inner = [term(1)]
        push!(t.factors, group(inner, random_power(space, OPENED_BRACKET_POWERS)))
    else
        inner = enclose_factors!(space, t)
    end
    blocks = some_blocks(space, false, chance(space, priors.bracket_basic_only) ? 0 : 2)
    return insert_best_feature!(space, formula, new_probe!(inner), blocks)
end

"Multiply a term by the power of a column, bracket or function that fits best."
function add_power!(space::Workspace, formula::Sum)
    t = random_site!(space, formula)
    if chance(space, space.priors.wake_columns)
        append!(t.factors, dormant_column(j) for j in used_columns(formula) if space.ops.positive_columns[j])
    end
    linearized = linearize_at!(space, formula, t, nothing)
    linearized === nothing && return false
    feature = best_feature(space, some_blocks(space, true, 2), linearized[1] .* t.coefficient)
    feature !== nothing && abs(feature.coefficient) < space.priors.largest_power || return false
    f = power_of(space, term_of(feature).factors, feature.coefficient)
    if f.free
        f.power = 0.0
    elseif f.power == 0
        f.power = sign(feature.coefficient)
    end
    push!(t.factors, f)
    return true
end
