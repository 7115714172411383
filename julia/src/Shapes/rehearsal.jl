"Run each part once, for the workload to call while precompiling."
function rehearse_shapes()
    box, x = [(0.0, 4.0)], collect(range(0.1, 2.0, 30))
    rising, bounded = Requirement(1, 0.0, Inf, box), Requirement(0, 0.0, 1.5, box)
    shape = KnownShape([rising, bounded, Requirement(0, 1.0, 1.0, [(1.0, 1.0)])], Dict())
    language = Language(numbers(Float64), BUILTIN_OPERATORS[codes("+ - * /", 2)])
    data = Dataset(hcat(x), x .* (2.1 .- x) .+ 0.01 .* sin.(40x))
    problem = Problem(language, data; rules=Rules(; shape), effort=0.2)
    conclusion = conclude(step!(new_search(problem)))
    objections(shape, conclusion, NO_DEADLINE)
    foreach(member -> assess(problem, member.tree, false), conclusion.front)
    for code in PROVABLE
        tree = symbolic(code, fill(Symbolic([variable(1)]), BUILTIN_OPERATORS[code].arity)).tree
        range_of(slope_of(tree, 1), box, false), range_of(tree, box, false)
    end
    return nothing
end
