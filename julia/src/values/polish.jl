"""
The tree with each subtree that has no variable replaced by its value, where that is valid.
Unless `always`, only where that adds no scalars.
"""
function folded(job::Job, tree::Tree; always::Bool=false)
    for root in reverse(eachindex(tree))
        tree[root].kind == CALL || continue
        range = span(tree, root)
        any(i -> tree[i].kind == VARIABLE, range) && continue
        value = constant_value(job.scorer.evaluator, tree[range])
        value === nothing && continue
        leaf = [constant(something(value))]
        isbits(leaf[1].value) || value_bytes(leaf[1].value) <= oversize(job.problem) || continue
        # More numbers to tune would cost more than the saved nodes are worth.
        scalar_count(job, leaf) > max(scalar_count(job, tree[range]), 1) && !always && continue
        return folded(job, spliced(tree, range, leaf); always)
    end
    return tree
end

function scalar_count(job::Job, tree::Tree)
    return has_scalars(job.problem) ? length(Coordinates(job.problem.language, tree).origin) : 0
end

function constant_value(evaluator::Evaluator{T}, tree::Tree) where {T}
    result = evaluate_block!(evaluator, tree, Vector{T}[], 0, 1)
    return result === nothing || isnan(validity(result[1])) ? nothing : Some(result[1])
end

"Rows enough to fit the constants of a promising tree."
const POLISH_ROWS = 512

function polish_scorer(problem::Problem)
    rows = shared(() -> subset(problem.judge, leading_rows(problem, POLISH_ROWS)), problem, :polish_rows)
    return Scorer(problem, rows)::Scorer
end

"The tree with its constants tuned to convergence on the judge's rows, and made simple if that costs nothing."
function polished(job::Job, tree::Tree)
    (; problem) = job
    problem.tune_constants && any(has_value, tree) && !is_cut_short(job) || return tree
    is_real(problem) && return refined(job, tree)
    has_scalars(problem) || return swept(job, job.scorer, tree)
    if has_predictions(problem)
        fitted = least_squares(job, Targets(polish_scorer(problem)), tree; iterations=30, tolerance=1e-4)
        if row_total(problem) > POLISH_ROWS
            fitted = least_squares(job, Targets(job.scorer), fitted; iterations=3, tolerance=1e-4)
        end
        is_cut_short(job) && return tree
        score!(job, fitted) <= score!(job, tree) && (tree = fitted)
    end
    return snapped(job, quasi_newton(job, tree; iterations=12))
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

"The tree after a climb through the values that `mutate` and `sample` give for one constant at a time."
function swept(job::Job, @nospecialize(scorer::Scorer), tree::Tree; tries::Int=24)
    least = score!(job, tree, Inf, scorer)
    for position in shuffle!(job.rng, findall(has_value, tree))[1:min(end, 4)]
        tried, failures = Set{UInt}([tree_hash(tree)]), 0
        while (failures += 1) <= tries && !is_cut_short(job) && !is_exact(job.problem, least)
            trial = spliced(tree, position:position, [changed_value(job, tree[position])])
            spend!(job, 200)
            tree_hash(trial) in tried && continue
            push!(tried, tree_hash(trial))
            loss = score!(job, trial, least, scorer)
            loss < least && length(tried) < 20tries && (failures = 0)
            loss <= least && ((tree, least) = (trial, loss))
        end
    end
    return tree
end
