"Rows that the constants of real trees are fitted to, in double precision whatever the user's."
mutable struct Sample # so that it hashes by identity
    const data::Dataset{Float64}
    const loss::Loss
    "The roots of the weights under which a plain sum of squares is the squared error, or is like a relative loss."
    const root_weights::Vector{Float64}
    const total_weight::Float64
    const floor::Floor
end

function Sample(problem::Problem, @nospecialize(source::Dataset), @nospecialize(loss::Loss))
    floor, total = floor_of(problem.language.domain, source, loss, problem.nonnegative)::Floor, total_weight(source)
    data = Dataset{Float64}(source.columns, source.y, source.weights, nothing)
    weights = as_least_squares(loss, data).weights::Union{Nothing,Vector{Float64}}
    root_weights = weights === nothing ? fill(sqrt(1 / total), row_count(data)) : sqrt.(weights ./ sum(weights))
    return Sample(data, fitting_loss(loss, total::Float64), root_weights, total, floor)
end

"The sample for rows that the problem keeps hold of."
function kept_sample(problem::Problem, @nospecialize(data::Dataset), @nospecialize(loss::Loss))
    return shared(() -> Sample(problem, data, loss), problem, (:sample, objectid(data), objectid(loss)))::Sample
end

"A larger sample is taken in blocks that stay in the cache."
const MOST_ROWS_AT_ONCE, ROWS_OF_A_BLOCK = LARGE_TABLE, 1024

"The least-squares system of a real tree on a sample, with derivatives from a tape."
mutable struct Fitter <: LeastSquares
    const tape::Tape
    const sample::Sample
    const equations::NormalEquations
    "Those of the linear constants alone."
    const linear::NormalEquations
    const held::BitVector
    const trial::Vector{Float64}
    const residuals::Vector{Float64}
    const columns::Vector{Slice{Float64}}
    "The point at which the tape holds all rows, if `is_current`."
    const point::Vector{Float64}
    is_current::Bool
    evaluations::Int
end

block_rows(rows::Int) = rows <= MOST_ROWS_AT_ONCE ? rows : ROWS_OF_A_BLOCK

function Fitter(problem::Problem, sample::Sample, capacity::Int=block_rows(row_count(sample.data)))
    tape = Tape(problem.language, sample.data.columns, capacity)
    spare = zeros(tape.capacity)
    return Fitter(tape, sample, NormalEquations(), NormalEquations(), falses(0), [], spare, [], [], false, 0)
end

"Call `f` with a fitter for the sample."
function with_fitter(f::F, problem::Problem, sample::Sample) where {F}
    return borrowing(() -> Fitter(problem, sample), Fitter, problem.memo, sample) do fitter
        fitter.tape.work, fitter.evaluations = 0.0, 0
        return f(fitter)
    end
end

row_count(fitter::Fitter) = row_count(fitter.sample.data)
floor_of(fitter::Fitter) = fitter.sample.floor
is_quadratic(fitter::Fitter) = fitter.sample.loss isa SquaredError
is_sum_of_squares(fitter::Fitter) = fitter.sample.loss isa Statistical
is_whole(fitter::Fitter) = fitter.tape.capacity == row_count(fitter)
spend!(fitter::Fitter, work::Real) = fitter.tape.work += work

"Charge the job for what a fitter has done since it was last charged."
function spend!(job::Job, fitter::Fitter)
    # A tape counts arithmetic. Cache misses and bookkeeping take as long again.
    spend!(job, 2fitter.tape.work, fitter.evaluations)
    fitter.tape.work, fitter.evaluations = 0.0, 0
    return nothing
end

"Load a tree, and return its free constants: the `PARAMETER` nodes."
function load!(fitter::Fitter, tree::Tree)
    fitter.is_current = false
    empty!(fitter.held)
    return load!(fitter.tape, tree)
end

"Evaluate the block after `offset` at the point, unless the tape already holds that."
function evaluate_at!(fitter::Fitter, point::Vector{Float64}, offset::Int=0, changed::Dependence=VARYING)
    fitter.is_current && fitter.point == point && return nothing
    offset == fitter.tape.offset || seek!(fitter.tape, offset)
    forward!(fitter.tape, point, changed)
    copy!(fitter.point, point)
    fitter.is_current = is_whole(fitter)
    return nothing
end

block_offsets(fitter::Fitter) = 0:(fitter.tape.capacity):(row_count(fitter) - 1)

"The loss at the point; Inf if any row is invalid. `LINEAR` says that no other constants have changed."
function plain_loss!(fitter::Fitter, point::Vector{Float64}, changed::Dependence=VARYING)
    total = 0.0
    for offset in block_offsets(fitter)
        evaluate_at!(fitter, point, offset, changed)
        total += loss_in_hand(fitter)
    end
    return isfinite(total) ? total : Inf
end

function loss_in_hand(fitter::Fitter)
    return is_quadratic(fitter) ? squared_error(fitter) : something(guarded_loss(summed_loss, fitter), Inf)
end

function squared_error(fitter::Fitter)
    (; tape, sample), total = fitter, 0.0
    values = root_values(tape)
    y, root_weights = Slice(sample.data.y, tape.offset), Slice(sample.root_weights, tape.offset)
    @simd for i in 1:(tape.rows)
        total += abs2(root_weights[i] * (y[i] - values[i]))
    end
    return total
end

function summed_loss(loss::Loss, fitter::Fitter)
    (; tape, sample) = fitter
    return block_loss(loss, root_values(tape), sample.data, tape.offset, tape.rows) / sample.total_weight
end

"`f(loss, fitter)` for the user's loss, or `nothing` if that throws."
function guarded_loss(f::F, fitter::Fitter) where {F}
    spend!(fitter, 2fitter.tape.rows)
    return guarded(() -> f(fitter.sample.loss, fitter)::Float64, fitter.tape.language, "loss")
end

projects(fitter::Fitter) = is_quadratic(fitter) && is_whole(fitter) && !isempty(fitter.tape.linear)
function is_projected(fitter::Fitter, j::Int)
    return projects(fitter) && fitter.tape.instructions[fitter.tape.free[j]].dependence == LINEAR
end

"""
The loss at the point, once its linear constants have been set to their best values. This is variable
projection (Golub and Pereyra, 1973), which lets the others take long steps along curved valleys.
"""
function loss_at!(fitter::Fitter, point::Vector{Float64})
    (; tape, linear), chosen = fitter, fitter.tape.linear
    fitter.evaluations += 1
    loss = plain_loss!(fitter, point)
    isfinite(loss) && projects(fitter) && seed_adjoints!(fitter) || return loss
    backward!(tape, LINEAR)
    add_block!(clear!(linear, length(chosen)), block_of(fitter, chosen))
    spend!(fitter, forming_work(length(chosen), tape.rows))
    equilibrate!(j -> is_held(fitter, chosen[j]), linear) && solve!(_ -> LEAST_DAMPING, linear) || return loss
    for (j, k) in enumerate(chosen)
        point[k] += linear.move[j] * linear.scales[j]
    end
    return plain_loss!(fitter, point, LINEAR)
end

function each_block(f::F, fitter::Fitter, point::Vector{Float64}; slopes::Bool) where {F}
    for offset in block_offsets(fitter)
        evaluate_at!(fitter, point, offset)
        seed_adjoints!(fitter) || return false
        slopes && backward!(fitter.tape)
        f(block_of(fitter, 1:(slopes * length(point))))
    end
    return true
end

function block_of(fitter::Fitter, constants::AbstractVector{Int})
    (; tape), columns = fitter, resize!(fitter.columns, length(constants))
    map!(j -> jacobian_column(tape, j), columns, constants)
    return Block(tape.rows, root_values(tape), root_adjoints(tape), Slice(fitter.residuals, 0), columns)
end

is_solved!(fitter::Fitter, point::Vector{Float64}) = linearize!(fitter, point) && solve!(_ -> 1e-12, fitter.equations)

"Set the residuals and each row's scale, from the loss's gradient and curvature. False if the loss throws."
function seed_adjoints!(fitter::Fitter)
    is_quadratic(fitter) || return guarded_loss(reweight!, fitter) !== nothing
    (; tape, sample) = fitter
    values = root_values(tape)
    y, root_weights = Slice(sample.data.y, tape.offset), Slice(sample.root_weights, tape.offset)
    scales, residuals = root_adjoints(tape), Slice(fitter.residuals, 0)
    @simd ivdep for i in 1:(tape.rows)
        scales[i] = root_weights[i]
        residuals[i] = root_weights[i] * (y[i] - values[i])
    end
    return true
end

function reweight!(loss::Loss, fitter::Fitter)
    (; tape, sample), gaps = fitter, 0.0
    values, y = root_values(tape), Slice(sample.data.y, tape.offset)
    scales, residuals = root_adjoints(tape), Slice(fitter.residuals, 0)
    @simd for i in 1:(tape.rows)
        gaps += abs(y[i] - values[i])
    end
    least_gap = 1e-5 * gaps / tape.rows + floatmin(Float64)
    @simd ivdep for i in 1:(tape.rows)
        weight = weight_of(sample.data, tape.offset + i)
        gradient, curvature = gradient_and_curvature(loss, values[i], y[i], weight, least_gap)
        is_usable = isfinite(curvature) & (curvature > 0)
        scales[i] = ifelse(is_usable, real_sqrt(curvature / 2sample.total_weight), 0.0)
        residuals[i] = ifelse(is_usable, -scales[i] * gradient / curvature, 0.0)
    end
    return gaps
end
