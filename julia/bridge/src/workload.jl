# Small fits of each common kind, run while precompiling so that a user's first fit compiles little.

function example_description(; changes...)
    operators = [(; source, arity=2, argument="operators") for source in ("+", "-", "*", "/")]
    push!(operators, (; source="cos", arity=1, argument="operators"))
    rules = (;
        maxsize=12, maxdepth=12, constraints=Any[Any[0, Any[-1, 9]]], nested_constraints=Any[Any[0, 0, 5]],
        complexity_of_operators=Any[1.0], complexity_of_constants=1.0, complexity_of_variables=Any[1.0, 1.0],
        complexity_mapping=nothing,
    )
    search = (;
        islands=16, effort=0.1, tune_constants=true, batch_size=nothing, batch_objective=false, nonnegative=true,
    )
    description = Request("numbers" => "Float64", "operators" => operators, "rules" => rules, "search" => search)
    description["noise"] = (; relative=nothing, robust=nothing, absolute=false)
    description["variable_names"], description["journal"] = ["a", "b"], []
    for key in ("type", "template", "loss", "python_loss", "early_stop", "units")
        description[key] = nothing
    end
    if any(key -> haskey(changes, key), (:loss, :type))
        description["noise"] = nothing
    end
    return with_changes(description, changes)
end

function example_type(name::String, fields; hooks...)
    spec = Request(hook => nothing for hook in TYPE_SOURCES)
    return with_changes(merge!(spec, Request("name" => name, "fields" => fields)), hooks)
end

function with_changes(fields::Request, @nospecialize(changes))
    for (key, value) in changes
        fields[String(key)] = value
    end
    return fields
end

example_operators(sources::Pair...) = [(; source, arity, argument="operators") for (arity, source) in sources]

function rehearsed(name::String; fields...)
    reply = rehearse(name; fields...)
    return haskey(reply, "value") ? reply["value"] : error(name, ": ", join(values(reply), " "))
end

function rehearse_fit(description, X, y, weights=nothing; guesses=[], steps=2)
    rehearsed("compile"; description, X)
    rehearsed("allowed_guesses"; description, output=0, guesses)
    places = collect(eachindex(y) .- 1)
    rehearsed("start"; description, X, outputs=[(; guesses, y, weights, places, state=nothing)], seed=0, seconds=60.0)
    for _ in 1:steps
        rehearsed("step"; output=0, seconds=60.0, evaluations=10^9)
    end
    tree = last(rehearsed("results"; output=0, seconds=60.0)["front"])["tree"]
    rehearsed("failures")
    rehearsed("finish")
    rehearsed("predict"; description, tree, X)
    rehearsed("losses"; description, trees=[tree], X, y, weights)
end

"A warm start and a cluster's step."
function rehearse_long_run(X, y)
    description = example_description()
    output = (; guesses=[], y, weights=nothing)
    start(state) = rehearsed("start"; description, X, outputs=[(; output..., state)], seed=0, seconds=60.0)
    start(nothing)
    islands = Any[0:(rehearsed("count_islands"; output=0) - 1)...]
    briefing = rehearsed("briefing"; output=0, seconds=60.0)
    outcomes = rehearsed("jobs"; output=0, islands, briefing, seconds=60.0, evaluations=10^9)
    rehearsed("merge"; output=0, outcomes)
    rehearsed("import_islands"; output=0, islands, states=rehearsed("export_islands"; output=0, islands))
    state = rehearsed("results"; output=0)["state"]
    start(with_changes(state, (:front => [], :outdated => true)))
    start(with_changes(state, (:fingerprint => nothing,)))
    rehearsed("finish")
end

"With one odd row, which has to join the sample; with noise, under which that grows; and with weights."
function rehearse_large_table()
    X = randn(Xoshiro(0), 12_000, 2)
    rehearse_fit(example_description(), X, setindex!(X[:, 1] .* X[:, 2], 50.0, 7))
    rehearse_fit(example_description(), X, X[:, 1] .+ randn(Xoshiro(1), 12_000); steps=5)
    rehearse_fit(example_description(), X, X[:, 1] .* X[:, 2], rand(Xoshiro(1), 0.0:20.0, 12_000))
end

function rehearse_numbers()
    X = randn(Xoshiro(0), 40, 2)
    y = 2.5 .* cos.(X[:, 1]) .+ X[:, 2] .^ 2
    rehearse_fit(example_description(), X, y)
    rehearse_long_run(X, y)
    rehearse_large_table()
    scattered = exp.(X[:, 1] .+ 0.1 .* randn(Xoshiro(1), 40))
    rehearse_fit(example_description(), exp.(X), setindex!(scattered, 900.0, 3); steps=4)
    rehearse_fit(example_description(), X, X[:, 1] .* X[:, 2] .+ 1.5)
    metres, area = [0.0, 1, 0, 0, 0, 0, 0], [0.0, 2, 0, 0, 0, 0, 0]
    units = (; X=Any[Any[zero(metres)...], Any[metres...]], y=Any[Any[area...]], dimensionless_constants=false)
    rehearse_fit(example_description(; units, early_stop=1e-9), X, y, ones(40); guesses=[[Any["c", 1.0]]])
    rehearse_fit(example_description(; numbers="Float32"), Float32.(X), Float32.(y))
    operators = example_operators(2 => "+", 2 => "*", 1 => "bump(x) = x^2 - 1 / (2 + exp(x))", 1 => "inv(x) = 1 / x")
    loss = (; argument="elementwise_loss", source="L1DistLoss()")
    rehearse_fit(example_description(; operators, loss, early_stop="stop(loss, size) = loss < 0 && size < 3"), X, y)
    combine = "p[1] * sin(f(a)) + D(f, 1)(b) - 2b^2"
    template = (; combine, expressions=["f"], variable_names=["a", "b"], parameters=[Any["p", 1]])
    rehearse_fit(example_description(; template), X, y)
    rehearse_fit(example_description(; template=(; template..., combine="f(a, b) / p[1] + a")), X, y)
    objective = """
    function objective(tree, dataset::Dataset{T,L}, options)::L where {T,L}
        values, ok = eval_tree_array(tree, dataset.X, options)
        return ok ? sum(abs2, values .- dataset.y) / dataset.n : L(Inf)
    end"""
    rehearse_fit(example_description(; loss=(; argument="loss_function", source=objective)), X, y)
end

function rehearse_experiments()
    x, level = rand(Xoshiro(0), 700), repeat(1.0:70.0, 10)
    X, y, description = [x level], level .* x .+ 0.1 .* randn(Xoshiro(1), 700), example_description()
    description["rules"] = (; description["rules"]..., levels=Any[0, 70])
    description["search"] = (; description["search"]..., effort=0.5)
    rehearse_fit(description, X, setindex!(y, 900.0, 3); steps=3)
    formula = Any[Any["g", 1.0, 0, 1, 0.0, Any[]], Any["x", 0], Any["n", 1.0, 1], Any["f", "+", 2], Any["f", "*", 2]]
    rehearse_fit(with_changes(copy(description), (:formula => formula,)), X, y)
    formulas, outputs = [Any[Any["n", 1.0, 0], Any["x", 0], Any["f", "*", 2]]], [(; guesses=[], y, weights=nothing)]
    rehearsed("compare"; description, X, outputs, formulas, seed=0, seconds=60.0)
end

function rehearse_tables()
    X = [rand(Xoshiro(0), 300, 14) repeat(1.0:3.0, 100)]
    y, description = vec(sum(X; dims=2)) .+ 0.3 .* randn(Xoshiro(1), 300), example_description()
    description["rules"] = (; description["rules"]..., maxsize=30, levels=Any[zeros(Int, 14)..., 3])
    description["search"] = (; description["search"]..., effort=0.3)
    for (family, targets) in (("bernoulli", Float64.(y .> 9)), ("poisson", round.(y)))
        description["noise"] = (; relative=false, robust=false, absolute=false, family)
        rehearse_fit(description, X, targets; steps=3)
        rehearse_fit(example_description(; noise=description["noise"]), X[:, 1:2], targets, ones(300); steps=3)
    end
end

function rehearse_dynamics()
    times = collect(0:0.2:8)
    states = (2 .+ [cos.(times) sin.(times)]) .* (1 .+ 0.02 .* randn(Xoshiro(0), length(times), 2))
    description = example_description(; dynamics=(; order=1, states=(; names=["a", "b"])))
    description["search"] = (; description["search"]..., effort=1.0)
    X, outputs = [0:40 [diff(times); 0.0]], [(; guesses=[], y=states, weights=nothing, state=nothing)]
    rehearsed("start"; description, X, outputs, seed=0, seconds=60.0)
    foreach(_ -> rehearsed("step"; output=0, seconds=60.0, evaluations=10^9), 1:3)
    rehearsed("results"; output=0, seconds=60.0)
    rehearsed("finish")
end

function rehearse_types()
    type = example_type(
        "ExampleLetter", [["code", "Int"]];
        sample="rng -> ExampleLetter(rand(rng, 0:25))",
        mutate="(rng, value, temperature) -> ExampleLetter(mod(value.code + rand(rng, (-1, 1)), 26))",
    )
    operators = example_operators(2 => "shift(a, b) = ExampleLetter(mod(a.code + b.code, 26))")
    description = example_description(; numbers=nothing, type, operators)
    rehearse_fit(description, Any[Any[i, i % 3] for i in 0:25], Any[(i * i) % 26 for i in 0:25])
    rehearsed("constants"; description, constants=Any[(; source="ExampleLetter(1)"), (; cell=1)])
    type = example_type(
        "ExamplePair", [["data", "Vector{Float64}"], ["label", "String"]];
        sample="rng -> ExamplePair(randn(rng, 2), \"\")",
        scalar_constants="value -> value.data",
        with_scalar_constants="(value, data) -> ExamplePair(data, value.label)",
    )
    operators = example_operators(2 => "add(a, b) = ExamplePair(a.data + b.data, a.label)")
    loss = (; argument="elementwise_loss", source="(a, b) -> sum(abs2, a.data - b.data)")
    cell(x) = Any[[x, 1.0], "a"]
    description = example_description(; numbers=nothing, type, operators, loss)
    rehearse_fit(description, Any[Any[cell(i), cell(1 / i)] for i in 1:9], Any[cell(i^2) for i in 1:9])
end

function rehearse_sources()
    rehearse_numbers()
    rehearse_experiments()
    rehearse_tables()
    rehearse_shapes()
    rehearse_dynamics()
    rehearse_types()
    rehearse("compile"; description=example_description(; operators=example_operators(1 => "f(x) = ")), X=nothing)
    empty!(SCOPES)
    empty!(VALUE_TYPES)
end
