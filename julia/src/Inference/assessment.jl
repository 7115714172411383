"""
For each constant that varies by level, the errors of its levels' values and then of an unseen one's; and their rows
of the covariance root, unless those are too many.
"""
struct LevelErrors
    standard_errors::Vector{Vector{Float64}}
    roots::Union{Nothing,Vector{Matrix{Float64}}}
end

"What a least-squares fit says of its constants, and of new rows."
struct Errors
    "For each constant: its error, NaN if it cannot vary, and its value with none snapped."
    standard_errors::Vector{Float64}
    best_fits::Vector{Any}
    covariance_root::Matrix{Float64}
    "The rows less the constants that they pin down."
    degrees_of_freedom::Int
    "The standard deviation of a residual of mean weight. Above `floor` it is a share of the prediction."
    deviation::Float64
    floor::Float64
    levels::Union{Nothing,LevelErrors}
end

"A term of a tree's outermost sum, and the standard deviation of its values."
struct OuterTerm
    nodes::UnitRange{Int}
    sign::Int
    deviation::Float64
end

function measured_terms(problem::Problem, tree::Tree)
    problem.criterion isa Regression || return OuterTerm[]
    scorer = Scorer(pricing_problem(problem))
    return map(outer_terms(problem, tree)) do (nodes, sign)
        values = something(real_predictions(scorer, tree[nodes]), [0.0])
        mean = values[1] + sum(x -> x - values[1], values) / length(values)
        return OuterTerm(nodes, sign, sqrt(sum(x -> abs2(x - mean), values) / length(values)))
    end
end

"""
What all the rows say of one equation of numbers. It travels with the equation, which can then be judged
without its data.
"""
struct Assessment
    "The rows that carry weight."
    rows::Int
    exact::Bool
    "Whether residuals under the squared error grow with the prediction."
    uneven_noise::Bool
    "Whether it has a pole or a hole between the rows, which the data do not show."
    singular::Bool
    "The correlation of residuals with those of nearby rows, or 0 if chance could explain it."
    pattern::Float64
    terms::Vector{OuterTerm}
    "For each constant, the significant digits that the data support and the fit needs."
    digits::Vector{Int}
    errors::Union{Nothing,Errors}
end

"Whether equations are numbers that are meant to match the targets."
function has_residuals(problem::Problem)
    return problem.language.domain.type <: Number && !(problem.criterion isa BlackBox)
end

"An equation's residuals on all rows, linearized in its constants."
struct Linearization
    "How many real numbers the rows hold."
    count::Int
    "The constants that can vary."
    free::BitVector
    "The prediction above which the residuals grow in proportion; Inf if they are even."
    floor::Float64
    "The triangles of the rows as they are; divided by their noise; and, if that is uneven, times it."
    plain::Matrix{Float64}
    standardized::Matrix{Float64}
    noisy::Union{Nothing,Matrix{Float64}}
    "The singular value below which the derivatives show nothing."
    precision::Float64
end

"Assess a tree that `has_residuals`, on all rows. It is `nothing` if the tree is invalid on them."
assess(problem::Problem, tree::Tree, exact::Bool) = assess(problem.criterion, problem, tree, exact)

function assess(::Criterion, problem::Problem, tree::Tree, exact::Bool)
    job, coordinates = Job(problem, Xoshiro(0)), Coordinates(problem.language, tree)
    (; loss), has_reals = problem.criterion, is_real(problem.language.domain)
    # The errors of an exact fit are those of rounding, which is relative, and which a sample shows as well.
    is_known = problem.noise.is_absolute || loss isa Deviance
    is_rounding = exact && !is_known && problem.rules.formula === nothing
    data = is_rounding ? at_own_scales(problem, problem.ranking_data) : problem.data
    rounding = is_rounding ? rounding_noise(data)::Float64 : nothing
    is_scattered = has_reals && !exact && loss isa SumOfSquares
    floor = is_scattered && loss isa SquaredError && !problem.noise.is_absolute ? growth_floor(problem, tree) : Inf
    pattern = is_scattered ? residual_pattern(problem, tree) : 0.0
    singular = has_reals && !exact && poles_of(problem, tree) == UNSHOWN_POLE
    terms = measured_terms(problem, tree)
    if varies_by_level(tree)
        figures = level_figures(problem, tree, exact)
        figures === nothing && return nothing
        return Assessment(table_rows(problem), exact, isfinite(floor), singular, pattern, terms, figures...)
    end
    squares = loss isa Statistical && !is_rounding ? loss : SquaredError()
    return with_system(job, coordinates, data, squares; central=true) do system
        linear = linearization(system, job, coordinates, floor)
        linear === nothing && return nothing
        errors = loss isa Statistical ? constant_errors(system, problem, coordinates, linear, rounding) : nothing
        printed = exact && !is_known ? rounding_noise(data)::Float64 : nothing
        digits = supported_digits(coordinates, lone_errors(linear, printed), exact)
        return Assessment(table_rows(problem), exact, isfinite(floor), singular, pattern, terms, digits, errors)
    end::Union{Nothing,Assessment}
end

"The least noise that the precision of the targets allows."
function rounding_noise(data::Dataset{T}) where {T<:Number}
    size = sqrt(mean_square(data, zero(T)))
    return 16Float64(eps(real(T))) * (size > 0 ? size : 1.0)
end

"The prediction above which a tree's residuals grow in proportion to it, or Inf if they are even."
function growth_floor(problem::Problem, tree::Tree)
    study = Study(problem)
    residuals = residuals_of(study, tree)
    (residuals === nothing || isempty(study.relative_losses)) && return Inf
    growing = likeliest(study, tree, residuals, study.relative_losses, false)
    growing.nats < priced_account(study, tree, residuals, NORMAL_NOISE).nats || return Inf
    return max(noise_floor(growing.noise.loss), minimum(size -> size > 0 ? size : Inf, abs.(study.y)) / 100)
end

"A correlation is a pattern from this many of its standard errors. Rows that are each other's nearest count twice."
const PATTERN_ERRORS = 4.0

function residual_pattern(problem::Problem, tree::Tree)
    study = Study(problem)
    residuals, (; data) = residuals_of(study, tree), study.problem
    residuals === nothing && return 0.0
    errors = Scatter(problem.criterion.loss, residuals).errors::Vector{Float64}
    # Ranks, so that a few large errors cannot make or hide a pattern.
    ranks = invperm(order_of(errors)) .- (length(errors) + 1) / 2
    nearby, pairs = neighbour_correlation(Neighbourhood(study.problem, data, tree), ranks)
    found = nearby * sqrt(pairs) > PATTERN_ERRORS ? nearby : 0.0
    for order in column_orders(study.problem, data)
        serial = serial_correlation(ranks, order)
        found = serial * sqrt(length(ranks)) > PATTERN_ERRORS - 1 ? max(found, serial) : found
    end
    return found
end

function linearization(system::LeastSquares, job::Job, coordinates::Coordinates, floor::Float64)
    (; problem) = job
    count = table_rows(problem) * (is_real(problem.language.domain) ? 1 : 2)
    copy!(system.held, immovable(job, coordinates))
    found = triangles(system, coordinates.origin, floor, isfinite(floor) ? [0, -1, 1] : [0])
    found === nothing && return nothing
    precision = problem.criterion isa Regression ? 4e-9 : 100difference_step(problem.language, true)^2
    hold_pivots!(system.held, coordinates.origin, found[1], precision)
    plain, standardized, noisy = found[1], get(found, 2, found[1]), get(found, 3, nothing)
    return Linearization(count, .!system.held, floor, plain, standardized, noisy, precision)
end

"Hold the ones, and then the other round numbers, that only set a scale for the rest, as in `a / (1 + b * x)`."
function hold_pivots!(held::BitVector, constants::Vector{Float64}, R::Matrix{Float64}, precision::Float64)
    for j in union(findall(x -> abs(x) == 1, constants), findall(is_round, constants))
        held[j] |= Solution(R, .!held, precision).unbounded[j]
    end
    return held
end

"`rounding` is the noise of an exact fit, and `stated` the variance of the system's residuals, if either is known."
function constant_errors(
    system::LeastSquares, problem::Problem, coordinates::Coordinates, linear::Linearization,
    rounding::Union{Nothing,Float64}, stated::Union{Nothing,Float64}=nothing,
)
    (; tree, origin), (; count, free, floor) = coordinates, linear
    solution = Solution(linear.plain, free, linear.precision)
    best, solution = rounding === nothing ? best_solution(system, origin, solution, linear) : (origin, solution)
    freedom, measure = count - rank(solution), likelihood(problem)
    even = isfinite(floor) ? Solution(linear.standardized, free, linear.precision) : solution
    squares = rounding === nothing ? even.unexplained : rounding^2
    variance = something(stated, measure isa KnownScale ? measure.expected / count : squares / max(freedom, 0))
    loss = something(loss_of(problem.criterion), SquaredError())
    variance *= loss isa Poisson ? dispersion(squares / variance, freedom) : 1.0
    root = covariance_root(solution, variance, linear.noisy)
    variances = [!free[j] ? NaN : solution.unbounded[j] ? Inf : sum(abs2, root[j, :]) for j in eachindex(free)]
    errors = Float64[sqrt(sum(variances[range])) for range in constant_ranges(coordinates)]
    best_fits = Any[node.value for node in something(tree_at(coordinates, best), tree)[constant_places(tree)]]
    own_floor = rounding === nothing && !isfinite(floor) ? noise_floor(loss)::Float64 : floor
    deviation = sqrt(variance * count / unit_variance(problem)) / (isfinite(floor) ? floor : 1)
    return Errors(errors, best_fits, root, freedom, deviation, own_floor, nothing)
end

"How many times as widely as Poisson's counts scatter, by Pearson's χ². It is 1 unless chance could not explain it."
dispersion(chi2::Float64, freedom::Int) = freedom > 0 && chi2 > freedom + 3sqrt(2freedom) ? chi2 / freedom : 1.0

"What the variance of a residual is stated in: for counts, Poisson's."
unit_variance(problem::Problem) = loss_of(problem.criterion) isa Poisson ? row_share(problem) : 1.0

"A Gauss–Newton step of a smaller share leaves an error of its square."
const LINEAR_SHARE = 1e-4

"The least-squares constants with none snapped and the solution there, from the solution at `origin`."
function best_solution(system::LeastSquares, origin::Vector{Float64}, solution::Solution, linear::Linearization)
    all(abs.(solution.step) .<= LINEAR_SHARE .* abs.(origin)) && return origin + solution.step, solution
    best = copy(origin)
    converge!(system, best, NO_DEADLINE)
    found = triangles(system, best, Inf, [0])
    found === nothing && return origin, solution
    solution = Solution(found[1], linear.free, linear.precision)
    is_near = all(abs.(solution.step) .<= sqrt(LINEAR_SHARE) .* abs.(best))
    return is_near ? best + solution.step : best, solution
end
