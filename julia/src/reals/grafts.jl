# Edits chosen by their first-order effect. A term's column of the Jacobian says how the loss feels
# a change at that place, so one matrix product ranks a page of features as changes to it.

"""
Linearise the formula, and return the effect on each row of the coefficient of `probe` with the
residuals to be explained. Those include the share of `old`, a term that is about to go. The screen
is left holding them, less what the remaining numbers can explain.
"""
function linearise_at!(shop::Workshop, formula::Sum, probe::Term, old::Union{Nothing,Term})
    screen = shop.screen
    tape, slots = shop.fitter.tape, shop.program.slots
    probe.free = true
    old === nothing || (old.free = true)
    isfinite(forward!(tape, load!(shop, formula))) && backward!(tape) || return nothing
    function effect_of(t::Term)
        own = findfirst(slot -> slot.term === t && slot.role != POWER, slots)::Int
        derivatives, unit = jacobian_column(tape, own), slots[own].role == LOG_COEFFICIENT ? 1 / t.coefficient : 1.0
        return [unit * derivatives[i] for i in 1:(tape.rows)]
    end
    effect, target = effect_of(probe), [residuals(tape)[i] for i in 1:(tape.rows)]
    1e-140 < largest_size(effect) < 1e140 || return nothing
    old === nothing || (target .+= old.coefficient .* effect_of(old))
    reset!(screen, target)
    gone = old === nothing ? Term[] : push!(all_terms([old]), probe)
    for (i, slot) in enumerate(slots)
        slot.term.coefficient == 0 || any(t -> t === slot.term, gone) || include!(screen, jacobian_column(tape, i))
    end
    spend!(shop, 500 + screen.count^2 * (8 + 0.15tape.rows))
    return effect, target
end

function best_pick(shop::Workshop, pages::Vector{Page}, effect::Vector{Float64})
    picks = Pick[]
    foreach(page -> screen!(picks, shop, page, effect, 5), pages)
    return isempty(picks) ? nothing : choose(shop, picks)
end

"""
Make `probe`, a term with coefficient 0, its best multiple by a feature. If `old` is given, the new
term takes its place.
"""
function graft!(shop::Workshop, formula::Sum, probe::Term, pages::Vector{Page}, old::Union{Nothing,Term}=nothing)
    linearised = linearise_at!(shop, formula, probe, old)
    linearised === nothing && return false
    effect, target = linearised
    pick = best_pick(shop, pages, effect)
    pick === nothing && return false
    # The best coefficient with all else held, which is safer to start from than the joint one.
    effect .*= picked_values(pick)
    probe.coefficient = dot_product(effect, target) / dot_product(effect, effect) / pick.page.sizes[pick.feature]
    append!(probe.factors, picked_term(pick).factors)
    old === nothing || (old.coefficient = 0.0)
    return isfinite(probe.coefficient)
end

"Replace the term `old` by the best multiple of those of its factors that are `kept`."
function regraft!(shop::Workshop, formula::Sum, old::Term, kept::Vector{Factor}, pages::Vector{Page})
    sum = first(filter!(sum -> any(t -> t === old, sum), all_sums(formula)))
    return graft!(shop, formula, new_probe!(sum, clone.(kept)), pages, old)
end

function new_probe!(sum::Sum, factors::Vector{Factor}=Factor[])
    push!(sum, Term(0.0, factors, true))
    return sum[end]
end

some_of(shop::Workshop, factors::Vector{Factor}) = filter(_ -> chance(shop, 0.7), factors)

"Add a term to some sum: perhaps a multiple of part of a neighbour."
function add_term!(shop::Workshop, formula::Sum)
    sum = chance(shop, 0.3) ? formula : rand(shop.rng, all_sums(formula))
    shared_factors = chance(shop, 0.35) ? some_of(shop, clone(rand(shop.rng, sum)).factors) : Factor[]
    return graft!(shop, formula, new_probe!(sum, shared_factors), some_pages(shop, false, 2))
end

"A term to multiply: one that is there, or a new one around a whole sum."
function random_site!(shop::Workshop, formula::Sum)
    sum = chance(shop, 0.3) ? formula : rand(shop.rng, all_sums(formula))
    length(sum) > 1 && chance(shop, 0.2) && bracket!(sum, collect(eachindex(sum)), term(1))
    return rand(shop.rng, sum)
end

"Multiply a term by a feature, perhaps in place of some of its factors."
function replace_factors!(shop::Workshop, formula::Sum)
    t = random_site!(shop, formula)
    dropped = is_constant(t) || chance(shop, 0.4) ? nothing : rand(shop.rng, t.factors)
    share = dropped === nothing ? 1.0 : chance(shop, 0.3) ? 0.0 : 0.85
    kept = filter(f -> f !== dropped && chance(shop, share), t.factors)
    return regraft!(shop, formula, t, kept, some_pages(shop, false, 2))
end

"Open a sum inside a term, without changing its value, and graft a term onto it."
function open_bracket!(shop::Workshop, formula::Sum)
    t, draw = random_site!(shop, formula), rand(shop.rng)
    inner = [term(1)]
    if draw < 0.2 && offers(shop.words, code"exp")
        push!(t.factors, applied(shop.words.positions[code"exp"], empty!(inner)))
    elseif draw < 0.55 || is_constant(t)
        push!(t.factors, group(inner, random_power(shop, (1, 1, -1, -1, -1, -1, -0.5, -0.5, 0.5, -2, 2), true)))
    else
        seed = rand(shop.rng, t.factors)
        other_power = sign(seed.power) * random_power(shop, (1, 1, 0.5, 2), true)
        power = is_free(seed) || chance(shop, 0.6) ? seed.power : other_power
        for f in t.factors
            f === seed || (chance(shop, 0.25) && isinteger(f.power / power)) || continue
            push!(inner[1].factors, raised(f, f.power / power))
            f.power = 0.0
        end
        push!(filter!(f -> f.power != 0, t.factors), group(inner, power))
    end
    probe = new_probe!(inner)
    return graft!(shop, formula, probe, some_pages(shop, false, chance(shop, 0.2) ? 0 : 2))
end

"Multiply a term by the power of a column, bracket or function that fits best."
function add_power!(shop::Workshop, formula::Sum)
    t = random_site!(shop, formula)
    for j in (chance(shop, 0.5) ? used_columns(formula) : Int[])
        shop.words.positive_columns[j] && push!(t.factors, dormant_column(j))
    end
    linearised = linearise_at!(shop, formula, t, nothing)
    linearised === nothing && return false
    pick = best_pick(shop, some_pages(shop, true, 2), linearised[1] .* t.coefficient)
    (pick === nothing || !(abs(pick.coefficient) < 12)) && return false
    f = power_of(shop, picked_term(pick).factors, pick.coefficient)
    f.free ? f.power = 0.0 : f.power == 0 && (f.power = sign(pick.coefficient))
    push!(t.factors, f)
    return true
end

used_columns(formula::Sum) = unique!([f.index for f in all_factors(formula) if f.origin == COLUMN])

const SCANNED_FREQUENCIES = 96

"Sines and cosines of `argument` at frequencies close enough that a fit can reach those between."
function wave_page(shop::Workshop, argument::Sum)
    waves = intersect(shop.words.positions[[code"sin", code"cos"]], shop.words.functions)
    values = isempty(waves) ? nothing : values_of(shop, argument)
    values === nothing && return nothing
    low, high = extrema(values)
    step = log_uniform(shop, 0.5, 2.5) / (high - low)
    isfinite(step) || return nothing
    frequencies = step .* ((1:SCANNED_FREQUENCIES) .+ rand(shop.rng))
    waves_by_row = passing_table(shop, 2SCANNED_FREQUENCIES)
    for (i, x) in enumerate(values)
        @simd ivdep for k in 1:SCANNED_FREQUENCIES
            @inbounds waves_by_row[k, i] = vector_sin(frequencies[k] * x)
            @inbounds waves_by_row[SCANNED_FREQUENCIES + k, i] = vector_cos(frequencies[k] * x)
        end
    end
    spend!(shop, length(waves_by_row) + 150 * 2SCANNED_FREQUENCIES)
    base = [group(argument)]
    terms = map(Iterators.product(frequencies, (code"sin", code"cos"))) do (frequency, code)
        # The phase is left to the fit; one wave stands in for the other a quarter turn on.
        phase = has(shop.words, code) ? 1e-3 : code == code"sin" ? -π / 2 : π / 2
        position = has(shop.words, code) ? shop.words.positions[code] : waves[1]
        term(1, applied(position, [Term(frequency, base, false), term(phase)]))
    end
    return Page(vec(terms), waves_by_row, ones(length(terms)), ones(length(terms)), zeros(UInt, length(terms)), false)
end

"Add a wave, or multiply a term by one, at the frequency that fits best."
function add_wave!(shop::Workshop, formula::Sum)
    argument = chance(shop, 0.5) ? [column_term(shop)] : random_argument(shop)
    page = wave_page(shop, argument)
    page === nothing && return false
    draw = rand(shop.rng)
    if draw < 0.4
        t = random_site!(shop, formula)
        is_wave(f) = applies(shop.words, f, code"sin") || applies(shop.words, f, code"cos")
        return regraft!(shop, formula, t, filter(f -> !is_wave(f) || chance(shop, 0.4), t.factors), [page])
    end
    factors = draw < 0.85 ? Factor[] : some_of(shop, clone(rand(shop.rng, formula)).factors)
    0.7 < draw < 0.85 && push!(factors, column(random_column(shop)))
    return graft!(shop, formula, new_probe!(formula, factors), [page])
end
