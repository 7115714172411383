"""
The tree with each subtree that has no variable replaced by its value, where that is valid.
Unless `always`, only where that adds no scalars.
"""
function fold_constants(job::Job, tree::Tree; always::Bool=false)
    for root in reverse(eachindex(tree))
        tree[root].kind == CALL || continue
        range = span(tree, root)
        any(i -> tree[i].kind == VARIABLE, range) && continue
        value = value_of_constant_tree(job.scorer.evaluator, tree[range])
        value === nothing && continue
        leaf = [constant(something(value))]
        isbits(leaf[1].value) || value_bytes(leaf[1].value) <= oversize(job.problem) || continue
        # More numbers to tune would cost more than the saved nodes are worth.
        scalar_count(job, leaf) > max(scalar_count(job, tree[range]), 1) && !always && continue
        return fold_constants(job, spliced(tree, range, leaf); always)
    end
    return tree
end

function scalar_count(job::Job, tree::Tree)
    return has_scalars(job.problem) ? length(Coordinates(job.problem.language, tree).origin) : 0
end

function value_of_constant_tree(evaluator::Evaluator{T}, tree::Tree) where {T}
    result = evaluate_block!(evaluator, tree, Vector{T}[], 0, 1)
    return result === nothing || isnan(validity(result[1])) ? nothing : Some(result[1])
end

"Rows enough to fit the constants of a promising tree."
const FITTING_ROWS = 512

function fitting_scorer(problem::Problem)
    rows = shared(() -> subset(problem.ranking_data, leading_rows(problem, FITTING_ROWS)), problem, :polish_rows)
    return Scorer(problem, rows)::Scorer
end

"The tree with its constants tuned to convergence on the ranking rows, and made simple if that costs nothing."
function optimize_constants(job::Job, tree::Tree)
    (; problem) = job
    problem.tune_constants && any(has_value, tree) && !is_cut_short(job) || return tree
    is_real(problem) && return refined(job, tree)
    has_scalars(problem) || return hill_climb(job, job.scorer, tree)
    if has_predictions(problem)
        fitted = least_squares(job, Targets(fitting_scorer(problem)), tree; iterations=30, tolerance=1e-4)
        if ranking_rows(problem) > FITTING_ROWS
            fitted = least_squares(job, Targets(job.scorer), fitted; iterations=3, tolerance=1e-4)
        end
        is_cut_short(job) && return tree
        score!(job, fitted) <= score!(job, tree) && (tree = fitted)
    end
    return snapped(job, bfgs(job, tree; iterations=12))
end

function refitted(job::Job, tree::Tree)
    (; problem) = job
    is_real(problem) && return with_fitter(fitter -> refined(problem, fitter, tree), problem, final_sample(problem))
    targets = Targets(Scorer(problem, final_rows(problem)))
    return least_squares(job, targets, tree; iterations=8, tolerance=1e-7)
end

"The tree with each scalar that is near a simple number set to it, if the loss is then no worse."
function snapped(job::Job, tree::Tree)
    coordinates = Coordinates(job.problem.language, tree)
    point = coordinates.origin
    allowed = max(loss_at!(job, coordinates, point), job.problem.perfect_loss + job.problem.rounding_loss)
    isfinite(allowed) || return tree
    for margin in (1e-9, 4e-3), (i, x) in enumerate(coordinates.origin)
        simple = abs(x) < margin ? 0.0 :
                 something(simple_number(x, margin, margin), short_decimal(x, margin, margin), x)
        simple != x && point[i] == x || continue
        trial = setindex!(copy(point), simple, i)
        loss_at!(job, coordinates, trial, allowed) <= allowed && (point = trial)
    end
    return something(tree_at(coordinates, point), tree)
end
