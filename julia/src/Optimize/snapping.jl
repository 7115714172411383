# Final constants: fitted to convergence, then made simple where the data allow it.

"Whether a constant is a small whole number or half, as no fit leaves one by chance."
is_round(node::Node) = node.kind == CONSTANT && abs(real_value(node)) <= 16 && isinteger(2real_value(node))

"The tree with those constants made free for which `frees(position)` holds."
function released(frees::F, tree::Tree) where {F}
    return [node.kind == CONSTANT && frees(i) ? parameter(node.value) : node for (i, node) in enumerate(tree)]
end

"The tree with each fitted constant moved a few steps in its last place, up and down by turns."
function with_last_bits_changed(tree::Tree)
    steps = Ref(2)
    return map(tree) do node
        node.kind == CONSTANT && !is_round(node) || return node
        return constant(nextfloat(node.value::Hardware, steps[] *= -1))
    end
end

"Write fitted values to the free constants of `tree`."
function store!(tree::Tree, tape::Tape, constants::Vector{Float64})
    for (i, value) in zip(tape.free, constants)
        tree[i] = parameter(value)
    end
    return tree
end

"Fit the free constants of `tree` in place, to convergence."
function converge!(fitter::Fitter, tree::Tree)
    constants = load!(fitter.tape, tree)
    # Reweighting converges only linearly.
    loss = fit!(fitter, constants; iterations=40, tolerance=fitter.tape.sample.loss isa SquaredError ? 1e-10 : 2e-6)
    store!(tree, fitter.tape, constants)
    return loss
end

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

"The loss that snapping may reach: about two standard errors' worth, and never a material one."
function allowed_loss(sample::Sample, loss::Float64)
    loss <= sample.exact_loss && return sample.exact_loss
    isfinite(sample.perfect_loss) || return loss
    return loss + (loss - sample.perfect_loss) * min(4 / row_count(sample), sample.loss isa SquaredError ? 4e-3 : 5e-4)
end

"Fit the tree's constants, leaving the round ones alone unless the data refuse them."
function fitted_keeping_round(fitter::Fitter, original::Tree)
    (; tape) = fitter
    tree = released(i -> !is_round(original[i]), original)
    loss = converge!(fitter, tree)
    # A whole exponent is structure: any other is invalid for a negative base or one with units.
    is_exponent(i) = i < length(tree) && tape.instructions[i + 1].code == code"^"
    freer = released(!is_exponent, tree)
    frees_more = count(node -> node.kind == PARAMETER, freer) > length(tape.free)
    frees_more && loss > tape.sample.exact_loss || return tree, loss
    freer_loss = converge!(fitter, freer)
    loss > allowed_loss(tape.sample, freer_loss) && return freer, freer_loss
    return tree, forward!(tape, load!(tape, tree))
end

"Fit the constants of a tree, and snap them one at a time while the loss stays within `allowed_loss`."
function fitted_and_snapped(fitter::Fitter, original::Tree)
    tree, loss = fitted_keeping_round(fitter, original)
    length(tree) == 1 && has_value(tree[1]) && all(iszero, fitter.tape.sample.data.y) && return [constant(0.0)]
    isfinite(loss) || return original
    sample, refused = fitter.tape.sample, Int[]
    ceiling = allowed_loss(sample, loss)
    slack = loss <= sample.exact_loss ? ceiling - sample.perfect_loss : ceiling - loss
    noise = max(slack, 4 * (loss - sample.perfect_loss) / row_count(sample))
    while (covariance = covariance!(fitter)) !== nothing
        snap = next_snap(tree, fitter.tape.free, covariance, slack, noise, refused)
        snap === nothing && break
        trial = setindex!(copy(tree), constant(snap[2]), snap[1])
        if converge!(fitter, trial) <= ceiling
            tree = trial
        else
            push!(refused, snap[1])
            forward!(fitter.tape, load!(fitter.tape, tree))
        end
    end
    return tree
end

"A position and a better value for it. `slack` is the loss that may be given up, `noise` that of chance."
function next_snap(
    tree::Tree, free::Vector{Int}, covariance::Matrix{Float64}, slack::Float64, noise::Float64, refused::Vector{Int}
)
    spread(k, loss) = max(sqrt(abs(loss * covariance[k, k])), 4eps(real_value(tree[free[k]])))
    open = findall(i -> !(i in refused), free)
    for nearest in (simple_number, short_decimal), k in open
        value = nearest(real_value(tree[free[k]]), spread(k, slack), spread(k, noise))
        value === nothing || return (free[k], value)
    end
    # One constant of a law often stands in two places. The better-known value serves for both.
    for k in open, m in eachindex(free)
        x, twin = real_value(tree[free[k]]), abs(real_value(tree[free[m]]))
        covariance[m, m] < covariance[k, k] / 100 && spread(k, noise) < abs(x) / 4 || continue
        abs(abs(x) - twin) <= spread(k, slack) && return (free[k], copysign(twin, x))
    end
    return nothing
end

"The tree with its constants fitted to a sample and written in the user's precision."
function refined(problem::Problem, fitter::Fitter, tree::Tree)
    narrow = problem.language.domain.type === Float32
    return map(fitted_and_snapped(fitter, tree)) do node
        has_value(node) ? constant(narrow ? Float32(real_value(node)) : real_value(node)) : node
    end
end
