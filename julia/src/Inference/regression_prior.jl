# A table with no law is explained by many small effects. Each would be an unlikely part of a law, but once there are
# a few, more are to be expected.

const SignedSpan = Tuple{UnitRange{Int},Int}

"The span of each term of a tree's outermost sum, and its sign."
function outer_terms(problem::Problem, tree::Tree, root::Int=length(tree), sign::Int=1)::Vector{SignedSpan}
    code = tree[root].kind == CALL ? problem.language.operators[tree[root].index].code : 0
    code in (code"+", code"-") || return [(span(tree, root), sign)]
    left, right = last.(argument_spans(tree, root))
    right_sign = code == code"-" ? -sign : sign
    return append!(outer_terms(problem, tree, left, sign), outer_terms(problem, tree, right, right_sign))
end

column_read(node::Node) = node.kind == VARIABLE ? Int(node.index) : level_column(node)

"The columns that some term reads alone."
function main_effects(problem::Problem, tree::Tree)
    reads = [unique!(filter!(>(0), column_read.(tree[range]))) for (range, _) in outer_terms(problem, tree)]
    return unique!(Int[only(columns) for columns in reads if length(columns) == 1])
end

"""
The price of a tree of this loss, whose `form` has that price as a law. Its main effects are priced as one choice among
the sets of their number (Scott and Berger, 2010), and the weaker they are together, the less each needs to gain. A form
that is far too long for a law pays only a share for the rest. A term with no constant is a coincidence.
"""
function regression_price(problem::Problem, tree::Tree, form::Float64, loss::Float64, rows::Int)
    list, (; levels), columns = prices(problem), problem.rules, only(problem.inputs)
    effects, refund = main_effects(problem, tree), -list.regression_price
    strength = log1p(max(explained_chi2(problem, loss, rows), 0) / length(effects)) / 2
    for (k, column) in enumerate(effects)
        is_label = is_categorical(problem.rules, column)
        saving = list.main_effect_savings[1 + is_label] + log(is_label ? count(>(0), levels) : columns)
        refund += max(saving - strength - log(max((columns - k + 1) / k, 1)), 0)
    end
    price = form - (refund > 0 ? refund : 0.0)
    roots = [last(range) for (range, _) in outer_terms(problem, tree) if any(i -> column_read(tree[i]) > 0, range)]
    bare = length(roots) > 1 ? count(root -> is_bare(problem, tree, root), roots) : 0
    coincidences = bare * list.coincidence_price * lawlessness(problem, loss)
    return price - list.long_form_discount * max(price - list.longest_law_price, 0) + coincidences
end

"Whether the term at `root` has no constant that sets its size."
function is_bare(problem::Problem, tree::Tree, root::Int)::Bool
    node = tree[root]
    node.kind == CALL || return node.kind == VARIABLE || (is_round(node) && abs(real_value(node)) == 1)
    (; code, properties), arguments = problem.language.operators[node.index], last.(argument_spans(tree, root))
    code in (code"+", code"-") && return any(i -> tree[i].kind != CONSTANT && is_bare(problem, tree, i), arguments)
    is_offset((range, _)::SignedSpan) = tree[last(range)].kind == CONSTANT
    code == code"exp" && return !any(is_offset, outer_terms(problem, tree, root - 1))
    return !properties.algebraic || all(i -> is_bare(problem, tree, i), arguments)
end
