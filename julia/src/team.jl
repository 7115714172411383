"The islands that search a problem."
function team(problem::Problem, count::Int)
    is_real(problem) && has_arithmetic(problem) && return real_team(problem, count)
    islands = value_team(problem, count)
    isempty(open_holes(problem)) || foreach(index -> islands[index] = Scout(), 2:2:length(islands))
    return islands
end
