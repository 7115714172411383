# One island's search of a table that another strategy has made.

lone_team(::Problem, count::Int) = Island[SparseIsland(number, false) for number in 1:count]

function lone_search(job::Job, problem::Problem, edits_front::Bool=false, guesses::Vector{Tree}=Tree[])
    islands = Island[SparseIsland(random_family(job.rng, problem), edits_front)]
    return SearchState(; problem, seed=rand(job.rng, UInt64), team=lone_team, islands, guesses)
end

"The trees that it has after a few steps, from the most probable. The job pays for them."
function trees_after!(search::SearchState, job::Job, steps::Int)
    for _ in 1:steps
        step!(search, job.deadline)
        spend!(job, 1.5search.problem.effort * ITERATION_WORK)
    end
    return Tree[member.tree for member in sort([search.archive; search.reserve]; by=member -> member.penalized_loss)]
end
