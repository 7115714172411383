# Curves of a column, or of any part, drawn at the scale of its values. A fit then moves their constants.

"A tree or, if it `divides`, one over it."
struct Curve
    tree::Tree
    divides::Bool
end

"The curve times a coefficient."
function weighted(ops::OperatorSet, curve::Curve, coefficient::Float64)
    return (curve.divides ? over : times)(ops, number(ops, coefficient), curve.tree)
end

"Where some values lie: their ends, two of them at random, and a width of their bulk."
struct Spread
    low::Float64
    high::Float64
    points::NTuple{2,Float64}
    width::Float64
end

function Spread(rng::Xoshiro, values::Vector{Float64}, (low, high)::NTuple{2,Float64})
    draws = sort!(rand(rng, values, 9))
    width = draws[8] > draws[2] ? (draws[8] - draws[2]) / 2 : (high - low) / 4
    return Spread(low, high, (rand(rng, draws), rand(rng, draws)), width)
end

"The part itself, or moved so that its zero lies a little beyond its values."
function off_zero(rng::Xoshiro, ops::OperatorSet, part::Tree, spread::Spread)
    spread.low > 0 && rand(rng) < 0.5 && return part
    gap = spread.width * exp(1.2randn(rng)) + 0.02 * (spread.high - spread.low)
    return plus(ops, part, number(ops, gap - spread.low))
end

"The part at a scale near 1, and perhaps with its zero among its values."
function standardized(rng::Xoshiro, ops::OperatorSet, part::Tree, spread::Spread)
    slope, centre = rand(rng, (-1, 1)) * exp(0.7randn(rng)) / spread.width, spread.points[1]
    scaled = times(ops, number(ops, slope), part)
    is_near_zero = abs(slope) * min(abs(spread.low), abs(spread.high)) < 3
    return is_near_zero && rand(rng) < 0.5 ? scaled : plus(ops, scaled, number(ops, -slope * centre))
end

"A curve of `part` in the user's operators. It may be invalid on the rows."
function random_curve(rng::Xoshiro, ops::OperatorSet, part::Tree, spread::Spread)::Curve
    position = rand(rng, eachindex(ops.language.operators))
    (; code, arity) = ops.language.operators[position]
    centred = plus(ops, part, number(ops, -spread.points[1]))
    if code == code"/"
        mirrored = plus(ops, part, number(ops, -spread.high - spread.width * (0.3 + 2rand(rng))))
        return Curve(rand(rng) < 0.75 ? off_zero(rng, ops, part, spread) : mirrored, true)
    elseif code == code"+" && has(ops, code"/") && length(part) == 1
        centre, width = spread.points[1], spread.width * exp(0.5randn(rng))
        parabola = joined(ops, code"*", part, plus(ops, part, number(ops, -2centre)))
        return Curve(plus(ops, parabola, number(ops, centre^2 + width^2)), true)
    elseif code in (code"+", code"-", code"*") || arity > 2
        has(ops, code"square") || return Curve(joined(ops, code"*", part, centred), false)
        return Curve(called!(ops, code"square", copy(centred)), false)
    end
    argument = if code in (code"log", code"log2", code"log10", code"log1p", code"sqrt", code"inv", code"^")
        off_zero(rng, ops, part, spread)
    elseif code in (code"square", code"cube", code"abs", code"relu", code"sign")
        rand(rng) < 0.7 ? centred : part
    else
        arity == 2 || rand(rng) < 0.15 ? part : standardized(rng, ops, part, spread)
    end
    second = arity == 1 ? Node[] : number(ops, code == code"^" ? randn(rng) : spread.points[2])
    return Curve([argument; second; call(position, arity)], false)
end

"The columns that are numbers and vary, and those that are categorical and vary."
function varying_columns(problem::Problem)
    return shared(problem, :varying_columns) do
        varying = findall(x -> !allequal(x), problem.ranking_data.columns)
        is_label(j::Int) = is_categorical(problem.rules, j)
        (filter(!is_label, varying), filter(is_label, varying))
    end::NTuple{2,Vector{Int}}
end
