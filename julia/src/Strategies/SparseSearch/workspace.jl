"What one thread needs to draw, evaluate and fit formulas on a subsample."
struct Workspace
    problem::Problem
    priors::Priors
    ops::OperatorSet
    rng::Xoshiro
    deadline::Deadline
    level::Int
    fitter::Fitter
    program::Program
    bill::Bill
    "Running sums of the chance of drawing each column."
    column_odds::Vector{Float64}
    qr::IncrementalQR
    "How many of the dictionary's random blocks are in use."
    open_blocks::Int
end

function with_workspace(
    f::F, problem::Problem, rng::Xoshiro, level::Int, weighting::Weighting=AS_GIVEN;
    step::Int=0, mask::UInt=FULL_MASK, deadline::Deadline=NO_DEADLINE,
) where {F}
    ops, odds, numbers = masked(operator_set(problem), mask), cumsum(column_weights(problem)), priors(problem)
    # The dictionary grows with the search, so that an easy law pays for little.
    blocks = min(numbers.most_blocks[level], 4 + 2step)
    return with_fitter(problem, level_sample(problem, level, weighting)) do fitter
        borrowing(() -> IncrementalQR(row_count(fitter)), IncrementalQR, problem.memo, level) do qr
            program, bill = Program(ops), Bill(problem)
            f(Workspace(problem, numbers, ops, rng, deadline, level, fitter, program, bill, odds, qr, blocks))
        end
    end
end

sample_of(space::Workspace) = space.fitter.sample
row_count(space::Workspace) = space.fitter.tape.rows
spend!(space::Workspace, work::Real) = spend!(space.fitter, work)

chance(space::Workspace, probability::Real) = rand(space.rng) < probability
log_uniform(space::Workspace, low::Real, high::Real) = low * (high / low)^rand(space.rng)
random_sign(space::Workspace) = rand(space.rng, (-1.0, 1.0))
random_or_nothing(space::Workspace, items::Vector) = isempty(items) ? nothing : rand(space.rng, items)

"The formula itself with probability `at_top`, and else any of its sums."
random_sum(space::Workspace, formula::Sum, at_top::Float64) =
    chance(space, at_top) ? formula : rand(space.rng, all_sums(formula))

"A factor for which `keep` holds, with its term; or `nothing`."
function random_factor_of(keep::F, space::Workspace, formula::Sum) where {F}
    return random_or_nothing(space, [(t, f) for t in all_terms(formula) for f in t.factors if keep(f)])
end

"Compile the formula onto the tape, and return its free numbers."
load!(space::Workspace, formula::Sum) = load!(space.fitter, compile!(space.program, formula))

"The formula's value on each row, until the tape is next used; `nothing` if any is invalid."
function values_of(space::Workspace, formula::Sum)
    (; data, offset) = forward!(space.fitter.tape, load!(space, formula))
    values = view(data, offset .+ (1:row_count(space)))
    return isfinite(sum(values)) ? values : nothing
end

function copied_values_of(space::Workspace, formula::Sum)
    values = values_of(space, formula)
    return values === nothing ? nothing : collect(values)
end

"A loss as its distance above perfect. All that are within rounding come out equal, and above zero."
function floored_excess(sample::Sample, loss::Float64)
    (; perfect, rounding) = sample.floor
    return max(loss - perfect, rounding) + floatmin(Float64)
end

"Whether a `floored_excess` shows that the subsample has nothing more to teach."
is_at_floor(space::Workspace, excess::Float64) = excess <= floored_excess(sample_of(space), -Inf)

"Fit the formula's free numbers in place, and return them with the `floored_excess`."
function fit_formula!(space::Workspace, formula::Sum; iterations::Int=12, tolerance::Float64=3e-3)
    values = load!(space, formula)
    loss = levenberg_marquardt!(space.fitter, values; iterations, tolerance)
    isfinite(loss) && write_back!(space.program, values)
    return values, floored_excess(sample_of(space), loss)
end
