# A tree's final constants, by the best method that its criterion allows.

"The tree with its constants tuned to convergence on `data`, and made simple if that costs nothing."
function optimize_constants(job::Job, tree::Tree, @nospecialize(data::Dataset = job.problem.ranking_data))::Tree
    (; problem) = job
    problem.tune_constants && any(has_value, tree) || return tree
    has_scalars(problem) || return hill_climb(job, scorer_for(job, data), tree)
    return optimize_scalars(problem.criterion, job, tree, data)
end

scorer_for(job::Job, @nospecialize(data::Dataset)) = data === job.scorer.data ? job.scorer : Scorer(job.problem, data)

function optimize_scalars(criterion::Regression, job::Job, tree::Tree, @nospecialize(data::Dataset))
    varies_by_level(tree) && return fitted_by_level(job, tree, data)
    fitted = least_squares_optimum(job, tree, data, criterion.loss)
    return within_shape(job.problem.rules.shape, job, fitted, data)::Tree
end

"A tree that is fitted to `data`, with its constants moved as little as keeps the shape, if any do."
within_shape(::AnyShape, ::Job, tree::Tree, @nospecialize(_::Dataset)) = tree

"Call `f` with the system of a loaded fitter, held to the points that an answer must pass through."
with_anchors(@nospecialize(f), ::AnyShape, ::Job, fitter::Fitter) = f(fitter)

function optimize_scalars(criterion::Predictive, job::Job, tree::Tree, @nospecialize(data::Dataset))
    (; problem), scorer, fitted = job, scorer_for(job, data), tree
    if data === problem.ranking_data && (ranking_rows(problem) > FITTING_ROWS || !(criterion.loss isa SumOfSquares))
        few = Targets(Scorer(problem, leading_data(problem, FITTING_ROWS)))
        fitted = least_squares(job, few, tree; iterations=30, tolerance=1e-4)
    end
    criterion.loss isa SumOfSquares && return least_squares_optimum(job, fitted, data, criterion.loss)
    is_cut_short(job) && return tree
    is_better = fitted !== tree && score!(job, fitted, Inf, scorer) <= score!(job, tree, Inf, scorer)
    return descended(job, is_better ? fitted : tree, scorer)
end

function optimize_scalars(::Opaque, job::Job, tree::Tree, @nospecialize(data::Dataset))
    return descended(job, tree, scorer_for(job, data))
end

"The tree with its constants tuned and snapped by the loss alone."
function descended(job::Job, tree::Tree, @nospecialize(scorer::Scorer))
    coordinates = Coordinates(job.problem.language, bfgs(job, tree, scorer; iterations=12))
    untyped = Ref{Scorer}(scorer)
    point = snap_blindly!(copy(coordinates.origin), job.problem.floor, job.deadline) do trial, bound
        loss_at!(job, coordinates, trial, bound, untyped[])
    end
    return something(tree_at(coordinates, point), coordinates.tree)
end

"Within rounding the noise is that of rounding, which is relative: under it, small rows pin down what large ones hide."
function least_squares_optimum(job::Job, tree::Tree, data::Dataset, loss::Loss)
    @nospecialize data loss
    (; problem), result = job, fitted_and_snapped(job, tree, data, loss)
    floor, scorer = data === problem.ranking_data ? problem.floor : table_floor(problem), scorer_for(job, data)
    is_at_floor(candidate) = is_within_rounding(floor, score!(job, candidate, floor.perfect + floor.rounding, scorer))
    floor.rounding > 0 && is_at_floor(result) && hidden_error(problem, result, data) > 0 || return result
    precise = fitted_and_snapped(job, tree, at_own_scales(problem, data), SquaredError())
    return is_at_floor(precise) ? precise : result
end

function fitted_and_snapped(job::Job, tree::Tree, data::Dataset, loss::Loss)
    @nospecialize data loss
    coordinates = Coordinates(job.problem.language, tree)
    point, fixed = copy(coordinates.origin), immovable(job, coordinates)
    (; language), places = job.problem, constant_places(tree)
    is_usual(power::Float64) = isinteger(power) || abs(power) < 2
    is_usual_power(i::Int) = is_exponent(language, tree, i) && is_usual(real_value(tree[i]))
    round = is_real(language.domain) ? BitVector(is_round.(tree[places])) : fixed
    powers = is_real(language.domain) ? round .& is_usual_power.(places) : fixed
    with_system(job, coordinates, data, loss) do system
        deadline = with_time_to_finish(job.deadline)
        # Whoever names a constant wants it measured.
        any(is_named, tree) || return fit_and_snap!(system, point, fixed, round, powers, deadline)
        copy!(system.held, fixed)
        prefer_positive!(system, point, converge!(system, point, deadline))
    end
    return something(tree_at(coordinates, point), tree)
end

"Make constants positive, one or two at a time, wherever the formula cannot tell."
function prefer_positive!(system::LeastSquares, point::Vector{Float64}, loss::Float64)
    for i in eachindex(point), j in 1:i
        point[i] < 0 && point[j] < 0 || continue
        flipped = setindex!(copy(point), -point[[i, j]], [i, j])
        is_as_good = loss_at!(system, flipped) <= loss + 1e-9abs(loss) + floor_of(system).rounding
        is_as_good && count(<(0), flipped) < count(<(0), point) && copy!(point, flipped)
    end
    return point
end

"The tree after a few steps toward its best constants on `data`, with none snapped."
function roughly_fitted(job::Job, tree::Tree, @nospecialize(data::Dataset = job.problem.ranking_data))
    varies_by_level(tree) && return roughly_fitted_by_level(job, tree, data)
    (; problem), coordinates = job, Coordinates(job.problem.language, tree)
    point = copy(coordinates.origin)
    problem.tune_constants && !isempty(point) || return tree
    with_system(job, coordinates, data, problem.criterion.loss) do system
        copy!(system.held, immovable(job, coordinates))
        levenberg_marquardt!(system, point; iterations=8, tolerance=1e-3)
    end
    return something(tree_at(coordinates, point), tree)
end

"Call `f` with the least-squares system of a tree's constants on rows that the problem keeps hold of."
function with_system(f, job::Job, coordinates::Coordinates, data::Dataset, loss::Loss; central::Bool=false)
    @nospecialize f data loss
    (; problem) = job
    if !(problem.criterion isa Regression)
        return f(DifferenceFit(job, target_blocks(problem, data), coordinates; loss, central))
    end
    return with_fitter(problem, kept_sample(problem, data, loss)) do fitter
        load!(fitter, as_parameters(coordinates.tree))
        result = with_anchors(f, problem.rules.shape, job, fitter)
        spend!(job, fitter)
        return result
    end
end

"The constants that are structure: exponents for which any other value is invalid or breaks the units."
function immovable(job::Job, coordinates::Coordinates)
    (; tree, origin, language, ranges), result = coordinates, falses(length(coordinates.origin))
    for i in eachindex(tree)
        is_exponent(language, tree, i) && length(ranges[i]) == 1 || continue
        j = only(ranges[i])
        moved = tree_at(coordinates, setindex!(copy(origin), origin[j] * (1 - 1e-3), j))
        result[j] = !is_well_formed(job.problem.rules, language, moved) || !isfinite(score!(job, moved))
    end
    return result
end
