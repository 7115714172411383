"The loss at a point. Past the deadline it is Inf, which ends any optimiser."
function loss_at!(
    job::Job, coordinates::Coordinates, point::Vector{Float64}, bound::Float64=Inf,
    @nospecialize(scorer::Scorer = job.scorer),
)
    tree = is_cut_short(job) ? nothing : tree_at(coordinates, point)
    return tree === nothing ? Inf : score!(job, tree, bound, scorer)
end

"A step is cut by this factor, at most so many times, until it lowers the loss."
const BACKTRACKING_FACTOR, MOST_BACKTRACKS = 5, 8

"The tree with its loss lowered by BFGS (Nocedal and Wright, Numerical Optimization, chapter 6)."
function bfgs(job::Job, tree::Tree, @nospecialize(scorer::Scorer = job.scorer); iterations::Int)
    coordinates, untyped = Coordinates(job.problem.language, tree), Ref{Scorer}(scorer)
    loss_at(x, bound) = loss_at!(job, coordinates, x, bound, untyped[])::Float64
    slope_at(x, loss, j) =
        slopes_by_differences(moved -> [loss_at(moved, Inf)], coordinates.language, x, [loss], j, false)[1]
    gradient(x, loss) = Float64[slope_at(x, loss, j) for j in eachindex(x)]
    x = coordinates.origin
    loss = isempty(x) ? Inf : loss_at(x, Inf)
    isfinite(loss) && !is_within_rounding(job.problem, loss) || return tree
    slope, inverse = gradient(x, loss), [Float64(i == j) for i in eachindex(x), j in eachindex(x)]
    inverse *= min(1.0, (1 + maximum(abs, x)) / maximum(abs, slope))
    for _ in 1:iterations
        move, tried = -(inverse * slope), Inf
        iszero(move) && break
        for _ in 1:MOST_BACKTRACKS
            tried = loss_at(x + move, loss)
            tried < loss && break
            move /= BACKTRACKING_FACTOR
        end
        tried < loss || break
        x, gain, loss = x + move, loss - tried, tried
        gain > LEAST_GAIN * abs(loss) || break
        change = gradient(x, loss) - slope
        slope += change
        curvature = dot(move, change)
        curvature > 0 || continue
        bent = inverse * change
        inverse += ((1 + dot(change, bent) / curvature) * move * move' - bent * move' - move * bent') / curvature
    end
    return something(tree_at(coordinates, x), tree)
end
