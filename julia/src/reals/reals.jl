"Whether the operators can write sums of products."
function has_arithmetic(problem::Problem)
    has(code) = position_of(problem.language, code) != 0
    return problem.tune_constants && has(code"*") && (has(code"+") || has(code"-"))
end

"The islands for a problem that least squares can guide."
real_team(::Problem, count::Int) = Island[Evolution() for _ in 1:count]
