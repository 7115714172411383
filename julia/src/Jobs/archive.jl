"""
A scored tree. Members are ranked by `penalized_loss`: their description length, as the loss that would
be as costly with nothing else to pay for. It is the floor's perfect loss for an exact tree alone.
"""
struct Member
    tree::Tree
    complexity::Int
    loss::Float64
    penalized_loss::Float64
end

Member(tree::Tree, complexity::Int, loss::Float64) = Member(tree, complexity, loss, loss)

"Whether the member is exact on the ranking rows."
is_exact(problem::Problem, member::Member) = member.penalized_loss == problem.floor.perfect

"Whether a member from before a change of rules keeps them, at the same complexity."
function still_obeys_rules(problem::Problem, member::Member)
    (; tree) = member
    return complexity(problem, tree) == member.complexity && obeys_rules(problem, tree) && keeps_shape(problem, tree)
end

"A Pareto front: complexity rises and penalized loss falls."
const Archive = Vector{Member}

"""
The least gain that counts, as a share of the loss: where fitted constants can turn more nodes into a
trifle, and elsewhere.
"""
const LEAST_FITTED_GAIN, LEAST_GAIN = 1e-4, 1e-7

"The loss that another equation must beat, so that a gain at rounding level earns nothing."
function loss_to_beat(floor::Floor, loss::Float64, larger::Bool)
    isfinite(loss) || return loss
    if is_within_rounding(floor, loss)
        return loss <= floor.perfect ? -Inf : floor.perfect + excess(floor, loss) * (larger ? 0.5 : 0.99)
    end
    least_gain = larger && floor.fits_noise ? LEAST_FITTED_GAIN : LEAST_GAIN
    return loss - floor.rounding / 2 - least_gain * excess(floor, loss)
end

"The best member of at most this complexity, or `nothing`."
function simpler_member(archive::Archive, complexity::Int)
    place = findlast(member -> member.complexity <= complexity, archive)
    return place === nothing ? nothing : archive[place]
end

penalized_loss_to_beat(::Nothing, ::Floor, ::Int) = Inf
function penalized_loss_to_beat(rival::Member, floor::Floor, complexity::Int)
    return loss_to_beat(floor, rival.penalized_loss, rival.complexity < complexity)
end

"Whether the most accurate member is exact on the ranking rows."
has_exact(problem::Problem, archive::Archive) = !isempty(archive) && is_exact(problem, archive[end])

"No tree of this complexity enters unless its loss is below this. Within rounding, losses do not rank trees."
function admission_threshold(archive::Archive, problem::Problem, complexity::Int)
    (; floor), rival = problem, simpler_member(archive, complexity)
    bar = penalized_loss_to_beat(rival, floor, complexity)
    # A pattern in its residuals can make a member rank better than its loss.
    bar = rival !== nothing && floor.perfect < rival.penalized_loss < rival.loss ? rival.loss : bar
    return bar > floor.perfect && floor.rounding > 0 ? max(bar, nextfloat(floor.perfect + floor.rounding)) : bar
end

"Add the member if it earns a place, dropping those that it dominates. Says whether it did."
function admit!(archive::Archive, floor::Floor, member::Member)
    rival = simpler_member(archive, member.complexity)
    member.penalized_loss < penalized_loss_to_beat(rival, floor, member.complexity) || return false
    bar = loss_to_beat(floor, member.penalized_loss, true)
    filter!(other -> other.complexity < member.complexity || other.penalized_loss < bar, archive)
    insert!(archive, count(other -> other.complexity < member.complexity, archive) + 1, member)
    return true
end

"The loss of the most accurate member, as a share of the simplest one's."
function unexplained_share(problem::Problem, archive::Archive)
    return excess(problem, archive[end].loss) / excess(problem, archive[1].loss)
end

function to_plain(language::Language, members::Vector{Member})
    return map(members) do (; tree, complexity, loss, penalized_loss)
        plain = to_plain(language, tree)
        Dict{String,Any}("tree" => plain, "complexity" => complexity, "loss" => loss, "merit" => penalized_loss)
    end
end

function members_from_plain(language::Language, rows::AbstractVector)
    return Member[Member(from_plain(language, r["tree"]), r["complexity"], r["loss"], r["merit"]) for r in rows]
end
