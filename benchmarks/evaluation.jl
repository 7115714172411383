# The timed half of evaluation.py. Each process calls the function whose package it has.

const BINARY_NAMES, UNARY_NAMES = ["+", "-", "*", "/"], ["sin", "cos", "exp", "log"]

"The columns, and the trees as `build(kind, index or value, arguments...)` makes them."
function read_case(build, path)
    lines = split.(readlines(path))
    trees = map(lines[6:end]) do tokens
        stack = []
        for token in tokens
            binary, unary = findfirst(==(token), BINARY_NAMES), findfirst(==(token), UNARY_NAMES)
            push!(
                stack,
                binary !== nothing ? build(:call, binary, splice!(stack, (lastindex(stack) - 1):lastindex(stack))...) :
                unary !== nothing ? build(:call, unary, pop!(stack)) :
                token[1] == 'x' ? build(:variable, parse(Int, token[2:end])) : build(:constant, parse(Float64, token)),
            )
        end
        only(stack)
    end
    return [parse.(Float64, line) for line in lines[1:5]], trees
end

"The best of many passes over the trees, all of which must be valid."
best_time(is_valid, trees) = minimum(@elapsed(all(is_valid, trees) || error("a tree is invalid")) for _ in 1:500)

function time_ours(path)
    core = Main.LawSearchBridge.LawSearch
    language = core.Language(core.numbers(Float64), [core.builtin.(BINARY_NAMES, 2); core.builtin.(UNARY_NAMES, 1)])
    columns, trees = read_case(path) do kind, what, arguments...
        kind == :call || return [getfield(core, kind)(what)]
        return [arguments...; core.call(language, what + (length(arguments) == 1 ? 4 : 0))]
    end
    evaluator, result, evaluate! = core.Evaluator{Float64}(language), zeros(length(columns[1])), core.evaluate!
    return best_time(tree -> evaluate!(result, evaluator, tree, columns), trees)
end

function time_peer(path)
    @eval using SymbolicRegression
    return invokelatest(time_loaded_peer, path)
end

function time_loaded_peer(path)
    options = Options(; binary_operators=[+, -, *, /], unary_operators=[sin, cos, exp, log], turbo=true)
    columns, trees = read_case(path) do kind, what, arguments...
        kind == :call ? Node(what, arguments...) :
        kind == :variable ? Node(Float64; feature=what) : Node(Float64; val=what)
    end
    X = permutedims(reduce(hcat, columns))
    return best_time(tree -> last(eval_tree_array(tree, X, options)), trees)
end
