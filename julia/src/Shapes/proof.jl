# Branch and bound. The tree itself shows that there is a value, since the normal form cancels poles and holes.

"The most boxes in the proof of one limit, and the most terms of an expanded sum."
const MOST_BOXES, MOST_TERMS = 400, 48

"The work of one node of a tree on one box."
const BOX_WORK = 200

"Multiply out the sum's brackets, as far as it stays short."
function multiplied_out!(ops::OperatorSet, sum::Sum)
    is_bracket(f::Factor) = f.origin == GROUP && f.power >= 1
    for _ in 1:MOST_TERMS
        index = findfirst(t -> any(is_bracket, t.factors), sum)
        (index === nothing || length(sum) > MOST_TERMS) && break
        expand!(sum, index, sum[index].factors[findfirst(is_bracket, sum[index].factors)::Int])
        normalize!(ops, sum)
    end
    return sum
end

"The formula over one denominator, where like terms cancel that intervals would take for independent."
function as_fraction(ops::OperatorSet, formula::Sum)
    fraction = clear_fractions!(ops, clone(formula))
    # Powers that should cancel may leave a last bit.
    each_factor(f -> f.power = round(f.power; digits=13), fraction)
    length(normalize!(ops, fraction)) == 1 || return clear_fractions!(ops, multiplied_out!(ops, fraction))
    foreach(f -> f.origin == GROUP && f.power == 1 && multiplied_out!(ops, f.arguments[1]), fraction[1].factors)
    return clear_fractions!(ops, fraction)
end

"That a formula is not negative, in the forms that may show it."
struct Claim
    plain::Sum
    fraction::Sum
    "A formula of the same sign: the fraction without the factors whose own is plain."
    crux::Sum
    "The slope of that in each of its columns. It has none if it may jump."
    slopes::Vector{Pair{Int,Sum}}
end

"The claim that a tree's value or slope is on one `side` of `limit`."
function Claim(problem::Problem, tree::Tree, requirement::Requirement, side::Float64, limit::Float64)
    (; column, box), positive = requirement, Bool[low >= 0 for (low, _) in requirement.box]
    ops = shared(problem, (:built_in_set, positive)) do
        OperatorSet(Language(numbers(Float64), BUILTIN_OPERATORS), positive)
    end::OperatorSet
    measure = formula_of(ops, column == 0 ? tree : slope_of(tree, column))
    plain = normalize!(ops, scale!(push!(measure, term(-limit)), side))
    fraction = as_fraction(ops, plain)
    crux = length(fraction) == 1 ? [open_part(fraction[1], box)] : fraction
    is_continuous = all(f -> f.origin != APPLIED || f.index in PROVABLE, all_factors(crux))
    slope(j::Int) = j => as_fraction(ops, formula_of(ops, slope_of(Symbolic(crux).tree, j)))
    return Claim(plain, fraction, crux, map(slope, is_continuous ? used_columns(crux) : Int[]))
end

function open_part(t::Term, box::Box)
    part = term(sign(t.coefficient))
    for f in t.factors
        low, high = range_of(f, box)
        low >= 0 || (high <= 0 ? part.coefficient *= -1 : push!(part.factors, f))
    end
    return part
end

middle(range::Interval) = has_both_signs(range) ? 0.0 : along(range, 0.5)

"""
`nothing` if the claim holds on a box where its tree has a value, and else the columns that are worth splitting.
The slopes point to the face on which the crux is least, and the mean value theorem bounds it there.
"""
function open_columns((; plain, fraction, crux, slopes)::Claim, box::Box, slack::Float64)
    any(form -> range_of(form, box)[1] >= -slack, (plain, fraction)) && return nothing
    !isempty(slopes) && all(isfinite, range_of(crux, box)) || return used_columns(crux)
    face = copy(box)
    for (j, slope) in slopes
        (low, high), (left, right) = range_of(slope, face), face[j]
        face[j] = low >= 0 ? (left, left) : high <= 0 ? (right, right) : face[j]
    end
    centre, open = middle.(face), filter(((j, _),) -> face[j] == box[j], slopes)
    fall = sum(Float64[product(range_of(slope, face), face[j] .- centre[j])[1] for (j, slope) in open])
    return range_of(crux, tuple.(centre, centre))[1] + fall >= 0 ? nothing : first.(open)
end

"""
`nothing` if a tree of built-ins is proved to stay on one `side` of `limit`, but for `slack`. Otherwise a point at
which it does not, or the nearest to that which was seen. Each box is charged to `job`.
"""
function doubtful_point(
    problem::Problem, job::Union{Nothing,Job}, tree::Tree, requirement::Requirement, side::Float64, limit::Float64,
    slack::Float64,
)
    boxes, claim, single = [(requirement.box, 1)], nothing, is_single(problem)
    columns = unique!(Int[node.index for node in tree if node.kind == VARIABLE])
    nearest, least = middle.(requirement.box), Inf
    for _ in 1:MOST_BOXES
        isempty(boxes) && break
        box, depth = popfirst!(boxes)
        job === nothing || spend!(job, BOX_WORK * length(tree))
        values = range_of(tree, box, single)
        requirement.column == 0 && minimum(side .* (values .- limit)) >= -slack && continue
        claim = @something claim Claim(problem, tree, requirement, side, limit)
        open = isnan(values[1]) ? columns : open_columns(claim, box, slack)
        open === nothing && continue
        point = middle.(box)
        centre = tuple.(point, point)
        clearance = range_of(claim.plain, centre)[2]
        (clearance < -slack || isnan(range_of(tree, centre, single)[1]) || isempty(columns)) && return point
        if clearance < least
            nearest, least = point, clearance
        end
        j = (isempty(open) ? columns : open)[mod1(depth, end)]
        for half in ((box[j][1], point[j]), (point[j], box[j][2]))
            push!(boxes, (setindex!(copy(box), half, j), depth + 1))
        end
    end
    return isempty(boxes) ? nothing : nearest
end

"`nothing` if the tree is proved to meet the requirement, and else a point at which that is in doubt."
function doubtful_point(
    problem::Problem, job::Union{Nothing,Job}, tree::Tree, requirement::Requirement, bodies::Dict{Int,Tree}
)
    (; column, low, high, box) = requirement
    inputs = Symbolic[a == b ? Symbolic(a) : Symbolic([variable(j)]) for (j, (a, b)) in enumerate(box)]
    spelt = inlined(tree, inputs, problem.language.operators, bodies).tree
    # Terms of a slope cancel only to rounding. Over the whole range, what is left comes to no more than that.
    slack = column > 0 ? rounding_error(Float64) * target_scale(problem) / (box[column][2] - box[column][1]) :
            is_known_point(requirement) ? tolerance(problem, requirement) : sqrt(TINY)
    for (side, limit) in ((1.0, low), (-1.0, high))
        point = isfinite(limit) ? doubtful_point(problem, job, spelt, requirement, side, limit, slack) : nothing
        point === nothing || return point
    end
    return nothing
end
