# Constants become simple numbers where the data allow it.

"""
The simplest number within `reach` of `x`, or `nothing`: an integer, a small fraction or one of π.
Each family is tried only if its members lie far apart beside `doubt`, the uncertainty of `x`, so
that a match means something.
"""
function simple_number(x::Float64, reach::Float64, doubt::Float64)
    for unit in (1.0, Float64(π)), denominator in (1, 2, 3, 4, 5, 6, 8, 10)
        spacing = unit / denominator
        numerator = round(x / spacing)
        rarity = 8 * denominator * (unit == 1 ? 1 : 8)
        0 < abs(numerator) <= (unit == 1 ? 100 : 8) && doubt * rarity < spacing || continue
        abs(numerator * spacing - x) <= reach && return numerator * unit / denominator
    end
    return nothing
end

"The shortest decimal within `reach` of `x`, if it is far shorter than chance would give."
function short_decimal(x::Float64, reach::Float64, doubt::Float64)
    for digits in 1:9
        doubt < abs(x) * 10.0^-(digits + 1) || break
        abs(round(x; sigdigits=digits) - x) <= reach && return parse(Float64, decimal_text(x, digits))
    end
    return nothing
end

# Rounding in binary misses the double nearest to a decimal at large exponents.
decimal_text(x::Float64, digits::Int) = Base.Ryu.writeexp(x, digits - 1)

"How much loss snapping may cost."
struct Allowance
    "The loss that may be reached, and how far that is above the best."
    ceiling::Float64
    slack::Float64
    "The loss that chance alone would move by two standard errors."
    noise::Float64
    "Whether a constant may become 0. Amid noise that is for pruning to decide, which then drops its term."
    allows_zero::Bool
end

"The most loss that snapping may cost, as a share: under squared error, and under a loss whose curvature is a guess."
const MOST_SNAPPING_COST = (4e-3, 5e-4)

"About two standard errors' worth, and never a material loss."
function Allowance(system::LeastSquares, loss::Float64)
    floor, rows = floor_of(system), row_count(system)
    if is_within_rounding(floor, loss)
        # Targets that are all zero have no rounding, and a fit to them ends where its loss underflows.
        return Allowance(floor.perfect + floor.rounding, floor.rounding + floatmin(Float64), floor.rounding, true)
    end
    isfinite(floor.perfect) || return Allowance(loss, 0.0, Inf, false)
    slack = excess(floor, loss) * min(4 / rows, MOST_SNAPPING_COST[is_sum_of_squares(system) ? 1 : 2])
    return Allowance(loss + slack, slack, 4 * excess(floor, loss) / rows, false)
end

"The next constant among those `open` to try, with a better value for it; or `nothing`."
function next_snap(point::Vector{Float64}, inverse::Matrix{Float64}, allowance::Allowance, open::Vector{Int})
    spread(j, loss) = max(sqrt(abs(loss * inverse[j, j])), 4eps(point[j]))
    reach(j) = spread(j, allowance.slack)
    doubt(j) = spread(j, allowance.noise)
    for j in open
        allowance.allows_zero && abs(point[j]) <= reach(j) < Inf && return (j, 0.0)
    end
    for nearest in (simple_number, short_decimal), j in open
        value = nearest(point[j], reach(j), doubt(j))
        value === nothing || return (j, value)
    end
    # One constant of a law often stands in two places. The better-known value serves for both.
    for j in open, twin in open
        inverse[twin, twin] < inverse[j, j] / 100 && doubt(j) < abs(point[j]) / 4 || continue
        abs(abs(point[j]) - abs(point[twin])) <= reach(j) && return (j, copysign(point[twin], point[j]))
    end
    return nothing
end

"""
Snap the constants that are not `held` one at a time, and hold them. `keeps_ceiling!(trial)` says
whether the loss allows it, and may move the rest. `inverse` says how far each may go.
"""
function snap!(
    keeps_ceiling!::F, point::Vector{Float64}, held::BitVector, inverse::Matrix{Float64}, allowance::Allowance,
    deadline::Deadline,
) where {F}
    open = findall(!, held)
    while !has_passed(deadline) && (snap = next_snap(point, inverse, allowance, open)) !== nothing
        (j, value), trial, narrowed = snap, copy(point), copy(inverse)
        hold!(trial, narrowed, j, value)
        filter!(!=(j), open)
        held[j] = true
        if trial == point || keeps_ceiling!(trial)
            copyto!(point, trial)
            inverse = narrowed
        else
            held[j] = false
        end
    end
    return point
end

const MANY_CONSTANTS = 9

"Fit to convergence: to a thirtieth of a standard error, or as near as reweighting gets, which converges only linearly."
function converge!(system::LeastSquares, point::Vector{Float64}, deadline::Deadline)
    rows = row_count(system)
    is_costly = rows > LARGE_TABLE || length(point) > MANY_CONSTANTS
    tolerance = is_sum_of_squares(system) ? (is_costly ? 1e-3 / rows : 1e-10) : 2e-6
    return levenberg_marquardt!(system, point; iterations=all(system.held) ? 0 : 40, tolerance, deadline)
end

"""
Fit all but the `fixed` constants and snap them. Those that are `round` stay so if that costs next to nothing. Laws
often have round `powers`, so those stay within two standard errors.
"""
function fit_and_snap!(
    system::LeastSquares, point::Vector{Float64}, fixed::BitVector, round::BitVector, powers::BitVector,
    deadline::Deadline,
)
    held = copy!(system.held, fixed .| round)
    loss = converge!(system, point, deadline)
    for kept in (fixed .| powers, fixed)
        any(held .& .!kept) && !is_within_rounding(floor_of(system), loss) || continue
        freer, before = copy(point), copy(held)
        held .&= kept
        freer_loss = converge!(system, freer, deadline)
        (; ceiling, noise) = Allowance(system, freer_loss)
        if loss > (kept == fixed && any(powers) && is_sum_of_squares(system) ? freer_loss + noise : ceiling)
            loss = freer_loss
            copyto!(point, freer)
        else
            held .= before
        end
    end
    inverse = isfinite(loss) && !all(held) && !has_passed(deadline) ? inverse_hessian!(system, point) : nothing
    inverse === nothing && return point
    allowance, count_before = Allowance(system, loss), count(held)
    snap!(point, held, inverse, allowance, deadline) do trial
        loss_at!(system, trial) <= allowance.ceiling || converge!(system, trial, deadline) <= allowance.ceiling
    end
    count_before < count(held) < length(held) && converge!(system, point, deadline)
    return point
end

"With no residuals to give errors, a constant is snapped if it is this near and the loss is no worse."
const BLIND_MARGINS = (1e-9, 4e-3)

function snap_blindly!(loss_at::F, point::Vector{Float64}, floor::Floor, deadline::Deadline) where {F}
    ceiling, held = max(loss_at(point, Inf), floor.perfect + floor.rounding), falses(length(point))
    isfinite(ceiling) || return point
    for margin in BLIND_MARGINS
        inverse = [(i == j) * margin^2 for i in eachindex(point), j in eachindex(point)]
        allowance = Allowance(ceiling, 1, 1, true)
        # In a narrow valley, constants can only be snapped together.
        together = snap!(_ -> true, copy(point), copy(held), inverse, allowance, deadline)
        together != point && loss_at(together, ceiling) <= ceiling && copyto!(point, together)
        snap!(trial -> loss_at(trial, ceiling) <= ceiling, point, held, inverse, allowance, deadline)
    end
    return point
end
