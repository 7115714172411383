"The most steps that the fit of one formula gets when it is compared with others."
const MOST_FORMULA_STEPS = 40

"A conclusion whose guesses are the `fitted` trees and then the `formulas`, each at its best under one noise."
function compare(problem::Problem, fitted::Vector{Tree}, formulas::Vector{Tree}; seed::Integer, deadline::Deadline)
    guesses = map(formulas) do formula
        # A formula that breaks the units or a constraint is still fitted, and weighed beside the rest.
        rules = Rules(; problem.rules.maxsize, problem.rules.levels, formula)
        search = new_search(replanned(problem, problem.plan, problem.data, problem.criterion, rules); seed, deadline)
        while search.steps < MOST_FORMULA_STEPS && !is_settled(search) && !has_passed(deadline)
            step!(search, deadline)
        end
        return isempty(leading_track(search).archive) ? formula : leading_track(search).archive[end].tree
    end
    guesses = Tree[fitted; guesses]
    return conclude(new_search(problem; seed, guesses, deadline), deadline; guesses)
end
