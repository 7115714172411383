# Guided edits that scan the constants inside a curve, to which a fit could not find its way from afar.

const SCANNED_FREQUENCIES = 96

"Sines and cosines of `argument` at frequencies close enough that a fit can reach those between."
function wave_block(space::Workspace, argument::Sum)
    (; ops) = space
    waves = intersect(ops.positions[[code"sin", code"cos"]], ops.functions)
    values = isempty(waves) ? nothing : values_of(space, argument)
    values === nothing && return nothing
    low, high = extrema(values)
    step = log_uniform(space, space.priors.frequency_step...) / (high - low)
    isfinite(step) || return nothing
    frequencies = step .* ((1:SCANNED_FREQUENCIES) .+ rand(space.rng))
    table = temporary_table(space, 2SCANNED_FREQUENCIES)
    for (i, x) in enumerate(values)
        @simd ivdep for k in 1:SCANNED_FREQUENCIES
            @inbounds table[k, i] = vector_sin(frequencies[k] * x)
            @inbounds table[SCANNED_FREQUENCIES + k, i] = vector_cos(frequencies[k] * x)
        end
    end
    spend!(space, wave_work(size(table)...))
    base = [group(argument)]
    terms = map(Iterators.product(frequencies, (code"sin", code"cos"))) do (frequency, code)
        # The phase is left to the fit; one wave stands in for the other a quarter turn on.
        phase = has(ops, code) ? 1e-3 : code == code"sin" ? -π / 2 : π / 2
        term(1, applied(has(ops, code) ? ops.positions[code] : waves[1], [Term(frequency, base, false), term(phase)]))
    end
    return FeatureBlock(vec(terms), table, ones(length(terms)), ones(length(terms)), zeros(UInt, length(terms)), false)
end


"Add a wave, or multiply a term by one, at the frequency that fits best."
function add_wave!(space::Workspace, formula::Sum)
    (; ops, priors) = space
    block = wave_block(space, chance(space, priors.wave_of_column) ? [column_term(space)] : random_argument(space))
    block === nothing && return false
    return insert_scanned!(f -> !is_wave(ops, f) || chance(space, priors.keep_old_wave), space, formula, block)
end

"Add the block's best curve, or multiply a term by it, with those of its factors for which `stays` holds."
function insert_scanned!(stays::F, space::Workspace, formula::Sum, block::FeatureBlock) where {F}
    kind = weighted_choice(space.rng, space.priors.scanned_odds)
    if kind == 1
        t = random_site!(space, formula)
        return replace_term!(space, formula, t, filter(stays, t.factors), [block])
    end
    factors = kind == 2 ? Factor[] : kind == 3 ? [column(random_column(space))] : some_factors(space, formula)
    return insert_best_feature!(space, formula, new_probe!(formula, factors), [block])
end

const SCANNED_PEAKS = 24

"A bell, a resonance or a logistic step in column `j`."
function peak(space::Workspace, kind::Int, j::Int, centre::Float64, width::Float64)
    exponential, shifted = space.ops.positions[code"exp"], [term(1, column(j)), term(-centre)]
    kind == 1 && return applied(exponential, [term(-width^-2, group(shifted, 2))])
    kind == 2 && return group([term(1, group(shifted, 2)), term(width^2)], -1)
    return group([term(1, applied(exponential, scale!(shifted, random_sign(space) / width))), term(1)], -1)
end

"Add a peak or a step in one column, or multiply a term by one, at the place and width that fit best."
function add_peak!(space::Workspace, formula::Sum)
    (; ops, priors, rng), j = space, random_column(space)
    kind = offers(ops, code"exp") ? weighted_choice(rng, priors.peak_odds) : 2
    # A table of many columns seldom has rows enough along one to show a peak.
    chance(space, 1 / length(ops.positive_columns)) && (kind == 1 || has_division(ops)) || return false
    x = sample_of(space).data.columns[j]
    range = maximum(x) - minimum(x)
    block = FeatureBlock(space, temporary_table(space, SCANNED_PEAKS), SCANNED_PEAKS, false) do _
        term(1, peak(space, kind, j, rand(rng, x), range * log_uniform(space, priors.peak_width...)))
    end
    stays(f::Factor) = !(j in used_columns([term(1, f)])) || chance(space, priors.keep_old_peak)
    return insert_scanned!(stays, space, formula, block)
end
