"""
What all the rows say of one equation of numbers. It travels with the equation, which can then be judged
without its data.
"""
struct Assessment
    description_length::Float64
    "The rows that carry weight."
    rows::Int
    exact::Bool
    uneven_noise::Bool
    singular::Bool
    "The significant digits with which its constants can be printed and still fit."
    digits::Int
    "Under the squared error, for each constant: its error, NaN if it cannot vary, and its value with none snapped."
    standard_errors::Union{Nothing,Vector{Float64}}
    best_fits::Union{Nothing,Vector{Any}}
    "The rows less the constants that they pin down."
    degrees_of_freedom::Int
end

"Whether equations are numbers that are meant to match the targets."
function has_residuals(problem::Problem)
    return problem.language.domain.type <: Number && !(problem.criterion isa BlackBox)
end

function median_prediction(problem::Problem, tree::Tree)
    values = guarded(() -> predictions(Scorer(problem), tree), problem.language, "loss")
    return values === nothing ? NaN : partialsort!(Vector{Float64}(abs.(values)), cld(length(values), 2))
end

"An equation's residuals on all rows, linearized in its constants."
struct Linearization
    "How many real numbers the rows hold."
    count::Int
    "The constants that can vary."
    free::BitVector
    shape::NoiseShape
    "The triangles of the rows as they are; divided by their noise; and, if that is uneven, times it."
    plain::Matrix{Float64}
    standardized::Matrix{Float64}
    noisy::Union{Nothing,Matrix{Float64}}
    "The singular value below which the derivatives show nothing."
    precision::Float64
end

"Assess a tree that `has_residuals`, on all rows. It is `nothing` if the tree is invalid on them."
function assess(problem::Problem, tree::Tree, exact::Bool)
    job, coordinates = Job(problem, Xoshiro(0)), Coordinates(problem.language, tree)
    # The errors of an exact fit are those of rounding, which is relative, and which a sample shows as well.
    data = exact ? at_own_scales(problem, problem.ranking_data) : problem.data
    rounding = shared(() -> rounding_noise(data), problem, (:rounding, objectid(data)))::Float64
    return with_system(job, coordinates, data, SquaredError(); central=true) do system
        linear = linearization(system, job, coordinates, exact ? even_noise(rounding) : nothing)
        linear === nothing ? nothing : assess(system, problem, coordinates, linear, exact, rounding)
    end::Union{Nothing,Assessment}
end

function linearization(system::LeastSquares, job::Job, coordinates::Coordinates, known::Union{Nothing,NoiseShape})
    (; problem), (; tree, origin) = job, coordinates
    count = table_rows(problem) * (is_real(problem.language.domain) ? 1 : 2)
    copy!(system.held, immovable(job, coordinates))
    shape = @something(
        known, shortest_shape(noise_shapes(system, origin, count, median_prediction(problem, tree)), count)
    )
    found = triangles(system, origin, shape, is_uneven(shape) ? [0, -1, 1] : [0])
    found === nothing && return nothing
    precision = system isa Fitter ? 4e-9 : 100difference_step(problem.language, true)^2
    plain, standardized, noisy = found[1], get(found, 2, found[1]), get(found, 3, nothing)
    return Linearization(count, .!system.held, shape, plain, standardized, noisy, precision)
end

table_rows(problem::Problem) = shared(() -> weighted_rows(problem.data), problem, :table_rows)::Int

"An inexact equation's noise counts as at least this many roundings, so that an exact one is always shorter."
const INEXACT_ROUNDINGS = 4

function assess(
    system::LeastSquares, problem::Problem, coordinates::Coordinates, linear::Linearization, exact::Bool,
    rounding::Float64,
)
    (; tree, origin, language), (; count, free, shape) = coordinates, linear
    # The search took the noise as even. Without this refit, a needless term would get the credit for
    # undoing the bias that the largest rows put on the true law's constants.
    noise = is_uneven(shape) ? sqrt(Solution(linear.standardized, free, linear.precision).unexplained) : shape.size
    noise = exact ? rounding : max(noise, INEXACT_ROUNDINGS * rounding)
    pulls = column_lengths(linear.standardized) .* free
    nats = tree_length(problem, tree) + constants_length(coordinates, noise ./ (pulls .* sqrt(count))) + shape.cost
    nats += count * residual_length(problem, exact ? 0.0 : noise)
    has_errors = problem.criterion.loss isa SquaredError
    errors, best_fits = has_errors ? constant_errors(system, coordinates, linear, noise, exact) : (nothing, nothing)
    digits = printed_digits(language, origin, pulls, exact ? EXACT_PRINT_ROUNDINGS * rounding : noise / 2, exact)
    singular = is_real(language.domain) && has_pole(problem, tree)
    freedom = count - rank(Solution(linear.plain, free, linear.precision))
    return Assessment(
        isnan(nats) ? Inf : nats, table_rows(problem), exact, is_uneven(shape), singular, digits, errors, best_fits,
        freedom,
    )
end

"For each constant, its standard error and its least-squares value."
function constant_errors(
    system::LeastSquares, coordinates::Coordinates, linear::Linearization, noise::Float64, exact::Bool
)
    (; tree, origin, ranges), (; count, free) = coordinates, linear
    solution = Solution(linear.plain, free, linear.precision)
    best, solution = exact ? (origin, solution) : best_solution(system, origin, solution, linear)
    variance = (is_uneven(linear.shape) || exact ? noise^2 : solution.unexplained) / max(count - rank(solution), 0)
    errors = ifelse.(free, standard_errors(solution, variance, linear.noisy), NaN)
    best_fits = Any[node.value for node in something(tree_at(coordinates, best), tree) if has_value(node)]
    return Float64[sqrt(sum(abs2, errors[range])) for range in ranges if !isempty(range)], best_fits
end

"A Gauss–Newton step of a smaller share leaves an error of its square."
const LINEAR_SHARE = 1e-4

"The least-squares constants with none snapped and the solution there, from the solution at `origin`."
function best_solution(system::LeastSquares, origin::Vector{Float64}, solution::Solution, linear::Linearization)
    all(abs.(solution.step) .<= LINEAR_SHARE .* abs.(origin)) && return origin + solution.step, solution
    best = copy(origin)
    converge!(system, best, NO_DEADLINE)
    found = triangles(system, best, even_noise(1.0), [0])
    found === nothing && return origin, solution
    solution = Solution(found[1], linear.free, linear.precision)
    is_near = all(abs.(solution.step) .<= sqrt(LINEAR_SHARE) .* abs.(best))
    return is_near ? best + solution.step : best, solution
end

"An exact law is printed with at least this many digits, or as many as keep it within so many roundings."
const EXACT_DIGITS, EXACT_PRINT_ROUNDINGS = 7, 1e11

"Enough digits to move the values by no more than `allowed`, and no more than the constants have."
function printed_digits(
    language::Language, constants::Vector{Float64}, pulls::Vector{Float64}, allowed::Float64, exact::Bool
)
    leverage = sum(pulls .* abs.(constants); init=0.0)
    needed = ceil(Int, clamp(1 + log10(leverage / 2allowed), exact ? EXACT_DIGITS : 1, 17))
    stored(x) = has_narrow_floats(language.domain.type) ? Float64(Float32(x)) : x
    is_enough(digits) = all(x -> stored(parse(Float64, decimal_text(x, digits))) == x, constants)
    return something(findfirst(is_enough, 1:(needed - 1)), needed)
end
