"The most steps that the fit of one formula gets when it is compared with others."
const MOST_FORMULA_STEPS = 40

"A conclusion whose guesses are the `fitted` trees and then the `formulas`, each at its best under one noise."
function compare(problem::Problem, fitted::Vector{Tree}, formulas::Vector{Tree}; seed::Integer, deadline::Deadline)
    guesses = map(formulas) do formula
        search = new_search(with_formula(problem, formula); seed, deadline)
        while search.steps < MOST_FORMULA_STEPS && !is_settled(search) && !has_passed(deadline)
            step!(search, deadline)
        end
        return isempty(leading_track(search).archive) ? formula : leading_track(search).archive[end].tree
    end
    guesses = Tree[fitted; guesses]
    return conclude(new_search(problem; seed, guesses, deadline), deadline; guesses)
end
