dynamics_of(description::Request) = get(description, "dynamics", nothing)

"""
The problem of a system. For each node, `X` holds its label, its step and the inputs' cubics; `y` the states' values;
and `errors` theirs, if they are known.
"""
function build_system(description::Request, dialect::Dialect, X, y, errors)
    @nospecialize
    by_node(table) = permutedims(convert(Matrix{Float64}, table))::Matrix{Float64}
    nodes, values, variances = by_node(X), by_node(y), errors === nothing ? nothing : by_node(errors) .^ 2
    order, search = description["dynamics"]["order"]::Int, description["search"]::Request
    recording = Recording(values, variances, nodes[2, :], nodes[3:end, :], Int.(nodes[1, :]), order)
    dialect, setting = tried_setting(description, dialect, Any[spread_sample(filter(!isnan, values));], 1)
    return invokelatest(
        system_problem, dialect.language, recording, setting.rules;
        noise=noise_prior(description["noise"]), tuning=get(Request, search, "tuning"), effort=search["effort"],
    )::Problem
end

rules_of_system(rules::Rules, ::Nothing) = rules
function rules_of_system(rules::Rules, dynamics::Request)
    return system_rules(rules, length(dynamics["states"]["names"])::Int, dynamics["order"]::Int)
end

function noises_on_wire(problem::Problem, tree::Tree)
    return Any[
        Request(
            "deviation" => state.deviation, "floor" => state.floor, "disturbance" => state.disturbance,
            "freedom" => state.freedom, "is_fine" => state.is_fine, "outliers" => Vector{Any}(state.outliers),
        ) for state in state_noises(problem, tree)
    ]
end
