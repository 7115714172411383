"""
A scored tree. Members are ranked by `merit`: the loss, made worse for a tree that is fragile or is
unsafe between the data's rows.
"""
struct Member
    tree::Tree
    complexity::Int
    loss::Float64
    penalized_loss::Float64
end

Member(tree::Tree, complexity::Int, loss::Float64) = Member(tree, complexity, loss, loss)

"Whether a member from before a change of rules keeps them, at the same complexity."
function still_obeys_rules(problem::Problem, member::Member)
    return complexity(problem, member.tree) == member.complexity && obeys_rules(problem, member.tree)
end

"A Pareto front: complexity rises and merit falls."
const Archive = Vector{Member}

"The merit that a tree of this complexity must beat to enter."
function admission_threshold(archive::Archive, problem::Problem, complexity::Int)
    place = findlast(member -> member.complexity <= complexity, archive)
    return place === nothing ? Inf : loss_to_beat(problem, archive[place].penalized_loss, archive[place].complexity < complexity)
end

"Add the member if it earns a place, dropping those that it outdoes. Says whether it did."
function admit!(archive::Archive, problem::Problem, member::Member)
    member.penalized_loss < admission_threshold(archive, problem, member.complexity) || return false
    bar = loss_to_beat(problem, member.penalized_loss)
    filter!(other -> other.complexity < member.complexity || other.penalized_loss < bar, archive)
    insert!(archive, count(other -> other.complexity < member.complexity, archive) + 1, member)
    return true
end

"The loss of the most accurate member, as a share of the simplest one's."
function unexplained_share(problem::Problem, archive::Archive)
    return excess(problem, archive[end].loss) / excess(problem, archive[1].loss)
end
