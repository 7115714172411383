function language_of(binary="+ - * /", unary="square sqrt exp log sin cos tanh"; type=Float64, more=Operator[])
    return Language(numbers(type), [builtin.(split(binary), 2); builtin.(split(unary), 1); more])
end

"A tree from Julia syntax over `x1`, `x2`, and so on."
function tree(language, expression)
    expression isa Number && return [constant(language.domain.type(expression))]
    expression isa Symbol && return [variable(parse(Int, String(expression)[2:end]))]
    name, arguments = String(expression.args[1]), expression.args[2:end]
    if name in ("+", "*") && length(arguments) > 2
        return tree(language, foldl((a, b) -> Expr(:call, Symbol(name), a, b), arguments))
    end
    position = findfirst(op -> op.name == name && op.arity == length(arguments), language.operators)
    return [reduce(vcat, tree.(Ref(language), arguments)); call(position, length(arguments))]
end

function random_tree(rng, language, columns, depth)
    if depth == 0 || rand(rng) < 0.15
        return [rand(rng) < 0.3 ? constant(language.domain.sample(rng)) : variable(rand(rng, 1:columns))]
    end
    node = call(language, rand(rng, eachindex(language.operators)))
    return [reduce(vcat, [random_tree(rng, language, columns, depth - 1) for _ in 1:(node.arity)]); node]
end

const REFERENCE = Dict(
    "+" => +, "-" => -, "*" => *, "/" => /, "^" => ^, "neg" => -, "inv" => inv, "square" => abs2, "cube" => x -> x^3,
    "sqrt" => sqrt, "exp" => exp, "log" => log, "sin" => sin, "cos" => cos, "tanh" => tanh, "asin" => asin,
    "max" => max, "fma" => fma,
)

"One row's value by recursion and Base's functions alone, NaN if any node is invalid."
function reference(language, tree, row, root=length(tree))
    node = tree[root]
    node.kind == L.VARIABLE && return row[node.index]
    node.kind == L.CALL || return oftype(row[1], node.value)
    arguments = [reference(language, tree, row, last(range)) for range in L.argument_spans(tree, root)]
    all(isfinite, arguments) || return oftype(row[1], NaN)
    value = try
        REFERENCE[language.operators[node.index].name](arguments...)
    catch error
        error isa DomainError ? NaN : rethrow()
    end
    return oftype(row[1], abs(value) <= floatmax(Float64) ? value : NaN)
end

function uniform(rows, ranges...; seed=0)
    rng = Xoshiro(seed)
    return reduce(hcat, [low .+ (high - low) .* rand(rng, rows, 1) for (low, high) in ranges])
end

targets(law, X) = [law(row...) for row in eachrow(X)]

function searched(problem; steps=40, options...)
    search = SearchState(problem; options...)
    while search.steps < steps && !is_settled(search)
        step!(search)
    end
    return search
end
