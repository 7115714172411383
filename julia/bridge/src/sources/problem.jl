"""
    build_problem(description, X, y, weights; output, is_late)

Compile and probe the user's sources, and read the data. For a declared type `X` is a list of rows
of cells. The problem's functions are new, so it must be used through `invokelatest`.
"""
function build_problem(description::Request, X, y, weights; output::Int=1, is_late=Returns(false))
    @nospecialize
    dialect = Dialect(description)
    dynamics_of(description) === nothing || return build_system(description, dialect, X, y, weights)
    data = invokelatest(read_dataset, dialect, X, y, weights)
    examples = Any[spread_sample(data.y); dialect.values.examples]
    for j in 1:min(length(data.columns)::Int, 4)
        append!(examples, spread_sample(data.columns[j]))
    end
    dialect, setting = tried_setting(description, dialect, examples, output)
    template = setting.template
    inputs = template === nothing ? [length(data.columns)::Int] : hole_arities(dialect, template, data.columns)
    parameters = template === nothing ? 0 : sum(last, template.vectors; init=0)
    trials = trial_candidates(dialect, inputs, parameters)
    invokelatest(complexity, setting.rules, trials[1])
    loss, nonnegative = compile_loss(description, dialect, setting, data, trials)
    search = description["search"]::Request
    problem = invokelatest(
        Problem, dialect.language, data;
        loss, setting.rules, inputs, parameters, is_late,
        noise=noise_prior(get(description, "noise", nothing)),
        substitute_part=template === nothing ? nothing : PartSubstitution(setting),
        nonnegative=nonnegative && search["nonnegative"]::Bool,
        tune_constants=search["tune_constants"]::Bool,
        effort=search["effort"]::Float64,
        tuning=get(Request, search, "tuning")::Request,
        batch_size=search["batch_size"],
    )::Problem
    invokelatest(compile_kernels, problem, trials)
    return problem
end

"The dialect once its operators have been tried on the examples, and its setting."
function tried_setting(description::Request, dialect::Dialect, examples::Vector{Any}, output::Int)
    probe_operators(dialect, examples)
    bodies = operator_bodies(dialect)
    quickened = with_builtin_kernels(dialect, bodies)
    return quickened, compile_setting(description, quickened, bodies, output)
end

noise_prior(::Nothing) = NoisePrior()
function noise_prior(given::Request)
    possibility(key) = given[key] === nothing ? PERHAPS : given[key]::Bool ? ALWAYS : NEVER
    return NoisePrior(possibility("relative"), possibility("robust"), given["absolute"]::Bool)
end

function compile_setting(description::Request, dialect::Dialect, bodies::Dict{Int,Tree}, output::Int)
    template = description["template"] === nothing ? nothing : compile_template(dialect, description["template"])
    rules = rules_of_system(compile_rules(description, dialect, template, bodies, output), dynamics_of(description))
    return Setting(description, dialect, rules, template, bodies)
end

"The loss or criterion, after trying it, and whether it can be trusted to stay at or above zero."
function compile_loss(description::Request, dialect::Dialect, setting::Setting, @nospecialize(data), trials)
    given, batching = description["loss"], description["search"]["batch_objective"]::Bool
    if given !== nothing && given["source"] === nothing
        criterion = python_criterion(description, dialect, setting, batching)
        return criterion, probe_criterion(given["argument"], criterion, data, trials)
    elseif given !== nothing && given["argument"] != "elementwise_loss"
        criterion = whole_objective(given, dialect, setting, data, batching)
        return criterion, probe_criterion(given["argument"], criterion, data, trials)
    end
    loss, nonnegative = row_loss(description, dialect, data)
    setting.template === nothing && return loss, nonnegative
    is_arithmetic = template_body(dialect, setting.template, length(data.columns)::Int) !== nothing
    criterion = Composite(Predictor(setting), loss, is_arithmetic)
    return criterion, probe_criterion("combine", criterion, data, trials) && nonnegative
end

unguarded_loss(criterion::BlackBox, tree::Tree, @nospecialize(data::Dataset)) = criterion.f(tree, data)
function unguarded_loss(criterion::Composite, tree::Tree, @nospecialize(data::Dataset))
    values = criterion.predict(tree, data)
    return values === nothing ? Inf : mean_loss(criterion.loss, values, data)
end

"Try a criterion until it gives a loss, since each try may be slow, and say whether that is at or above zero."
function probe_criterion(argument::String, criterion::Criterion, @nospecialize(data::Dataset), trials::Vector{Tree})
    for tree in trials
        loss = attempt(unguarded_loss, Any[criterion, tree, data])
        loss isa Thrown || return !(expect(argument, loss, Real) < 0)
    end
    tried(argument, "", unguarded_loss, [Any[criterion, trials[1], data]], Real)
    return true
end

"The simplest candidate, then one for each operator."
function trial_candidates(dialect::Dialect, inputs::Vector{Int}, parameters::Int)
    (; language, values) = dialect
    leaf(count) = count == 0 ? constant(values.examples[1]) : variable(1)
    rest = Node[leaf(count) for count in inputs[2:end]]
    append!(rest, Node[parameter(values.examples[1]) for _ in 1:parameters])
    trials = Tree[append!([leaf(inputs[1])], rest)]
    for (position, operator) in enumerate(language.operators)
        push!(trials, append!(push!(fill(leaf(inputs[1]), operator.arity), call(position, operator.arity)), rest))
    end
    return trials
end

"Run each of the user's kernels once, so that compiling them is not counted against a time limit."
function compile_kernels(problem::Problem, trials::Vector{Tree})
    row = subset(problem.data, [1])
    scorer = Scorer(problem, row)
    for tree in trials
        if problem.criterion isa Union{Composite,BlackBox}
            evaluate!(copy(row.y), scorer.evaluator, tree[tree_spans(tree)[1]], row.columns)
        else
            score(scorer, tree)
        end
    end
    empty!(problem.language.failures)
end

"What the user's code threw during a search, once for each source."
function failures(problem::Problem)
    thrown = @lock problem.language.lock collect(problem.language.failures)
    warning((source, error)) = "`$source` threw on some values, so those equations were left out: $(explain(error))"
    return String[warning(entry) for entry in thrown]
end
