# The usual way for an objective to ask for a ratio is to divide the two sides of the root, whatever stands there.

"The call that joins two sides into a candidate."
joint(language::Language) = call(something(findfirst(op -> op.arity == 2, language.operators), 0), 2)

"Whether an objective is least for a left side of twice the targets and a right side of 2."
function divides_root(problem::Problem)
    return shared(problem, :divides_root) do
        (; language, criterion), data = problem, problem.ranking_data
        criterion isa BlackBox && is_one_tree(problem) && !is_template(problem) || return false
        trial = [variable(1), real_constant(language, 2.0), joint(language)]
        function loss_at(share::Float64)
            doubled = with_column(data, 1, scaled(language.domain, data.y, 2 * (1 + share)))
            return score(Scorer(problem, doubled), trial)
        end
        losses = losses_near_targets(loss_at)
        return losses !== nothing && losses[1] < losses[2] && language.operators[trial[end].index].code != code"/"
    end::Bool
end

"The operators of a surrogate: the user's, and last of all the division that their objective supplies."
function surrogate_language(problem::Problem)
    (; language) = problem
    lacks_division = divides_root(problem) && position_of(language, code"/") == 0
    return lacks_division ? Language(language.domain, [language.operators; builtin("/", 2)]) : language
end

"The tree that means for `problem` what `find` means for its surrogate, or `nothing`."
function as_part(problem::Problem, surrogate::Problem, find::Tree)
    divides_root(problem) || return find
    ops = operator_set(surrogate)
    formula = clear_fractions!(ops, formula_of(ops, find))
    whole = length(formula) == 1 ? formula[1] : term(1, group(formula))
    above = Term(whole.coefficient, filter(f -> f.power > 0, whole.factors), false)
    below = Term(1, [raised(f, -f.power) for f in whole.factors if f.power < 0], false)
    sides = [tree_of(OperatorSet(problem.language, ops.positive_columns), normalize!(ops, [t])) for t in (above, below)]
    return any(isnothing, sides) ? nothing : Node[sides[1]; sides[2]; joint(problem.language)]
end

"The tree that means for a surrogate what `part` means for `problem`."
function as_guess(problem::Problem, surrogate::Problem, part::Tree)
    divides_root(problem) && part[end].arity == 2 || return part
    return [part[1:(end - 1)]; call(position_of(surrogate.language, code"/"), 2)]
end
