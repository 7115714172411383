"The islands that search a problem."
function team(problem::Problem, count::Int)
    return is_real(problem) && has_arithmetic(problem) ? real_team(problem, count) : value_team(problem, count)
end
