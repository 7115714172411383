"What is known of the least loss on some rows."
struct Floor
    "The loss of a perfect prediction: 0 if it is only known not to be negative, and -Inf if not even that."
    perfect::Float64
    "What rounding can add to it."
    rounding::Float64
    "Whether the loss measures nothing but the fit of real numbers, so that a larger tree can fit its noise."
    fits_noise::Bool
end

unknown_floor(nonnegative::Bool, fits_noise::Bool=false) = Floor(nonnegative ? 0.0 : -Inf, 0.0, fits_noise)

"Whether only rounding keeps a loss from being perfect. One below perfect shows that there is no floor."
is_within_rounding(floor::Floor, loss::Float64) = abs(loss - floor.perfect) <= floor.rounding

"How far a loss is from perfect, or its size if there is no such thing."
excess(floor::Floor, loss::Float64) = abs(isfinite(floor.perfect) ? loss - floor.perfect : loss)

never() = false

"The share by which predictions are moved off their targets, to see how a loss answers."
const PROBING_SHARE = 0.01

"""
The mean loss of the targets times `factor`, or Inf. The user's hooks are written for constants, and may
refuse targets.
"""
function loss_of_scaled(domain::Domain, loss::Loss, data::Dataset, factor::Float64)
    @nospecialize
    try
        total = (loss isa BatchLoss ? mean_loss : mean_near_targets)(loss, scaled(domain, data.y, factor), data)
        return isnan(total) ? Inf : total::Float64
    catch
        return Inf
    end
end

function mean_near_targets(loss::Loss, values::Vector, data::Dataset)
    total = 0.0
    for (row, prediction) in enumerate(values)
        is_target = prediction isa Number && prediction == data.y[row]
        total += is_target ? saturated(loss, prediction, weight_of(data, row)) :
                 loss_on_row(loss, prediction, data, row)
    end
    return total / total_weight(data)
end

"""
The loss at the targets and just above them, given `loss_at(share)`; or `nothing` unless it is least
at them. Margin losses go on falling.
"""
function losses_near_targets(@nospecialize loss_at)
    perfect = loss_at(0.0)::Float64
    above = isfinite(perfect) ? loss_at(PROBING_SHARE)::Float64 : -Inf
    return perfect <= above && perfect <= loss_at(-PROBING_SHARE)::Float64 ? (perfect, above) : nothing
end

"The `Loss` for a function that the user wrote, whose nature only trying it can show."
function classified(f, domain::Domain, data::Dataset)
    @nospecialize
    rows = subsample(Xoshiro(0), data, 256; reweight=false)
    loss_at(share::Float64) = loss_of_scaled(domain, Discrepancy(f), rows, 1 + share)
    return !is_real(domain) || losses_near_targets(loss_at) !== nothing ? Discrepancy(f) : LinkedLoss(f)
end

function floor_of(language::Language, data::Dataset, criterion::Criterion, nonnegative::Bool, is_late)
    @nospecialize
    gives_up = criterion.loss isa BatchLoss ? is_late : never
    return floor_of(language.domain, data, criterion.loss, nonnegative, gives_up)::Floor
end

function floor_of(domain::Domain, data::Dataset{T}, ::SquaredError, ::Bool, @nospecialize(_ = never)) where {T}
    return Floor(0.0, rounding_error(data.y)^2 * mean_square(data, zero(T)), is_real(domain))
end

function floor_of(::Domain, data::Dataset, ::RelativeLoss, ::Bool, _=never)
    @nospecialize
    return Floor(0.0, (rounding_error(data.y)::Float64)^2, true)
end

function floor_of(::Domain, data::Dataset, loss::Deviance, ::Bool, _=never)
    @nospecialize
    # The terms of a count's deviance cancel, so it is rounded at the size of the counts.
    return Floor(0.0, loss isa Poisson ? 64eps() * Float64(mean_target(data))::Float64 : 0.0, true)
end

function floor_of(::Domain, ::Dataset, ::LinkedLoss, nonnegative::Bool, _=never)
    @nospecialize
    return unknown_floor(nonnegative, nonnegative)
end

function floor_of(domain::Domain, data::Dataset, loss::Union{Discrepancy,BatchLoss}, nonnegative::Bool, is_late=never)
    @nospecialize
    loss_at(share::Float64) = is_late()::Bool ? Inf : loss_of_scaled(domain, loss, data, 1 + share)
    found = domain.scalars === nothing ? nothing : losses_near_targets(loss_at)
    found === nothing && return unknown_floor(nonnegative)
    perfect, above = found
    rounding = abs(loss_at(rounding_error(data.y)::Float64) - perfect)
    # A hit-or-miss loss jumps at the least change, which must not pass for rounding.
    rounding < (above - perfect) / 2 || return Floor(perfect, 0.0, false)
    return Floor(perfect, rounding + 64eps(perfect) * !iszero(perfect), is_real(domain))
end

"""
A black box is shown a column of the targets as a candidate, until `is_late()`. It may judge more
than the fit, so only 0 is taken for its floor, and rounding's effect is extrapolated from larger errors.
"""
function floor_of(language::Language, data::Dataset, criterion::BlackBox, nonnegative::Bool, is_late)
    @nospecialize
    (; domain) = language
    nonnegative && is_real(domain) && targets_vary(data) || return unknown_floor(nonnegative)
    function loss_at(share::Float64)
        is_late()::Bool && return Inf
        probe = with_column(data, 1, scaled(domain, data.y, 1 + share))
        return score(Scorer(language, probe, criterion, false), [variable(1)])
    end
    rounding = rounding_error(data.y)::Float64
    perfect = loss_at(0.0)
    rise(share) = isfinite(perfect) ? loss_at(share) - perfect : Inf
    near, nearer = rise(PROBING_SHARE), rise(PROBING_SHARE / 10)
    order = 0 < nearer < near < Inf ? log10(near / nearer) : 0.0
    order > 0.5 && return Floor(0.0, near * (rounding / PROBING_SHARE)^order, perfect == 0)
    # Whether it then squares its errors or not, none so small is anything but rounding.
    squared = floor_of(domain, data, SquaredError(), true).rounding::Float64
    return Floor(0.0, isfinite(perfect) ? 0.0 : min(squared, sqrt(squared)), false)
end
