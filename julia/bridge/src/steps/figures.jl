# The figures that travel with each row of a front.

function front_rows(problem::Problem, members::Archive)
    return map(members) do (; tree, complexity, loss)
        Request("tree" => encode_tree(problem.language, tree), "complexity" => complexity, "loss" => loss)
    end
end

"`measured` is the problem on the rows as they were measured, if `problem` is on smoothed ones."
function figures_of(problem::Problem, member::Member, measured::Union{Nothing,Problem}, @nospecialize(held_out))
    (; tree), figures = member, Request()
    if held_out !== nothing
        figures["validation_loss"] = score(Scorer(problem, held_out), tree)
    end
    if problem.rules.units !== nothing
        figures["units"] = units_on_wire(constant_units(problem.criterion, problem, tree)...)
    end
    if problem.criterion isa Trajectories
        figures["states"] = noises_on_wire(problem, tree)
    end
    has_residuals(problem) || weighs_evidence(problem) || return figures
    judge, is_exact = something(measured, problem), measured === nothing && is_law(problem, member)
    loss = measured === nothing ? member.loss : score(Scorer(measured, measured.data), tree)
    figures["mdl"] = isfinite(loss) ? description_length(judge, tree, loss, is_exact) : Inf
    if problem.noise.is_absolute
        figures["chi2"] = loss * sum(problem.data.weights::Vector{Float64})
    end
    found = has_residuals(problem) ? assess(judge, tree, is_exact) : nothing
    return found === nothing ? figures : add_assessment!(figures, found)
end

"A covariance grows with the square of the constants, and every row of a checkpoint holds one."
const MOST_COVARYING_CONSTANTS = 100

function add_assessment!(figures::Request, found::Assessment)
    figures["n_samples"], figures["exact"], figures["singular"] = found.rows, found.exact, found.singular
    figures["uneven_noise"], figures["pattern"] = found.uneven_noise, found.pattern
    figures["terms"] = Any[Any[first(t.nodes) - 1, last(t.nodes), t.sign, t.deviation] for t in found.terms]
    figures["digits"], figures["constant_digits"] = maximum(found.digits; init=1), Vector{Any}(found.digits)
    (; errors) = found
    errors === nothing && return figures
    figures["standard_errors"], figures["best_fits"] = Vector{Any}(errors.standard_errors), errors.best_fits
    figures["degrees_of_freedom"] = errors.degrees_of_freedom
    figures["scatter"] = Request("deviation" => errors.deviation, "floor" => errors.floor)
    root, (; levels) = errors.covariance_root, errors
    if levels !== nothing
        figures["level_errors"] = Vector{Any}(levels.standard_errors)
        levels.roots === nothing && return figures
        figures["level_roots"] = Vector{Any}(levels.roots)
    end
    if length(errors.standard_errors) == size(root, 1) <= MOST_COVARYING_CONSTANTS
        figures["covariance_root"] = Any[Vector{Any}(root[j, :]) for j in axes(root, 1)]
    end
    return figures
end

function units_on_wire(constants::Vector{Vector{Float64}}, conditions::Vector{Vector{Float64}})
    listed(units) = Any[Vector{Any}(unit) for unit in units]
    return Request("constants" => listed(constants), "conditions" => listed(conditions))
end

"The `units` figure of a tree, for a row that was saved without it."
function serve(::Val{:units}, request::Request)
    description = request["description"]::Request
    dialect = Dialect(description)
    units = compile_units(description["units"], operator_bodies(dialect), 1)
    tree = invokelatest(from_plain, dialect.language, request["tree"])
    return units_on_wire(constant_units(units, dialect.language, tree)...)
end
