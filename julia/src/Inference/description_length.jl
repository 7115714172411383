# Description length in nats, in the three parts of Bartlett, Desmond and Ferreira, Exhaustive Symbolic
# Regression (2023). Their tree's alphabet is the symbols that it uses; ours is all that the search could.

"Each node is one choice among the operators, the variables and \"a constant\"."
function tree_length(problem::Problem, tree::Tree)
    alphabet = length(problem.language.operators) + length(problem.data.columns)::Int + 1
    return count(node -> node.kind != PARAMETER, tree) * log(alphabet)
end

"""
A sign and a whole number of steps for each constant. `resolutions` are their errors with the others
held still; the step that makes the whole description shortest is the square root of 12 times that.
"""
function constants_length(coordinates::Coordinates, resolutions::Vector{Float64})
    (; tree, language, origin, ranges), total = coordinates, 0.0
    for (i, range) in enumerate(ranges), j in range
        steps = abs(origin[j]) / (sqrt(12) * resolutions[j])
        # A whole exponent needs no precision. Other whole numbers change with the units.
        if is_exponent(language, tree, i) && isinteger(origin[j])
            steps = abs(origin[j])
        end
        total += log(2 * (steps > 1 ? steps : 1.0))
    end
    return total
end

"The cost of one residual of size `noise`, less that of a target about the mean, which frees it from their unit."
function residual_length(problem::Problem, noise::Float64)
    spread, rounding = shared(problem, :target_scales) do
        sqrt(mean_square(problem.data, mean_target(problem.data))), rounding_noise(problem.data)
    end::NTuple{2,Float64}
    return log(max(noise, rounding) / max(spread, rounding))
end
