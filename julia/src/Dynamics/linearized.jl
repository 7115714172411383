"A fitted system's innovations as a linear function of all its constants, which holds for a few standard errors."
struct Linearized <: LeastSquares
    origin::Vector{Float64}
    "The R of `[J | r] = QR`."
    triangle::Matrix{Float64}
    rows::Int
    floor::Floor
    equations::NormalEquations
    trial::Vector{Float64}
    held::BitVector
end

"It is `nothing` if the system has no slopes."
function linearized(shooting::Shooting, fit::Fit)
    (; kalman), point = shooting, load_system!(has_value, shooting.flow, fit.tree)
    shoot!(shooting, point, fit.course) || return nothing
    triangle = absorb_rows!(zeros(kalman.columns, kalman.columns), kalman.innovations, length(kalman.misses))
    all(isfinite, triangle) || return nothing
    # A solver's errors are no noise, and leave the constants as far off as they are large.
    rounding = is_all_fine(kalman.recording, fit) * 3sum(abs2, triangle[:, end])
    rows = sum(kalman.recording.counts)
    return Linearized(point, triangle, rows, Floor(0.0, rounding, true), NormalEquations(), [], falses(length(point)))
end

residuals(system::Linearized, point::Vector{Float64}) = system.triangle * push!(system.origin - point, 1.0)

loss_at!(system::Linearized, point::Vector{Float64}) = sum(abs2, residuals(system, point))
row_count(system::Linearized) = system.rows
floor_of(system::Linearized) = system.floor
is_sum_of_squares(::Linearized) = true
spend!(::Linearized, ::Real) = nothing

function each_block(f::F, system::Linearized, point::Vector{Float64}; slopes::Bool) where {F}
    errors, entries, rows = Slice(residuals(system, point), 0), vec(system.triangle), size(system.triangle, 1)
    f(Block(rows, errors, errors, errors, [Slice(entries, (j - 1) * rows) for j in 1:(slopes * length(point))]))
    return true
end

"The fit's tree with simple numbers where the data allow them, and with no round one that they refute."
function snapped(job::Job, shooting::Shooting, fit::Fit)
    (; language), (; tree) = job.problem, fit
    system, places = linearized(shooting, fit), constant_places(tree)
    system === nothing && return tree
    round = BitVector(is_round.(tree[places]))
    powers = round .& BitVector([is_exponent(language, tree, i) for i in places])
    point = fit_and_snap!(system, copy(system.origin), powers, round, powers, NO_DEADLINE)
    return all(isfinite, point) ? with_constants(tree, constant.(point)) : tree
end
