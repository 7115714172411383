# A small search while precompiling, so that a user's first one compiles nothing of the core.

function rehearse_reals()
    operators = [builtin.(split("+ - * /"), 2); builtin.(split("neg square cube sqrt inv exp log sin cos tanh"), 1)]
    X = rand(Xoshiro(0), 100, 2) .+ 1
    y = X[:, 1] ./ (X[:, 2] .+ 0.3) .+ 0.01 .* randn(Xoshiro(1), 100)
    y[7] = 20.0
    noise = NoisePrior(; relative=PERHAPS, robust=PERHAPS)
    problem = Problem(Language(numbers(Float64), operators), Dataset(X, y); noise)
    search = step!(step!(new_search(problem)))
    is_settled(search), is_satisfied!(search, (_, _) -> false), assess(problem, conclude(search).front[end].tree, false)
    take_guesses!(rescore!(restore(problem, snapshot(search)), problem))
    foreach(move -> precompile(move, (Workspace, Sum)), [MOVES; REWRITES])
    return nothing
end

ccall(:jl_generating_output, Cint, ()) == 1 && rehearse_reals()
