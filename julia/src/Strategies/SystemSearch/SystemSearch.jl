"""
The search for a system of differential equations. It changes one equation at a time: the weak form proposes sums of
terms, the sparse search restates a rate, and shooting judges both.
"""
module SystemSearch

using LinearAlgebra: dot
using Random: Xoshiro, shuffle
using ..Expressions: @code_str, Language, Node, Tree, constant, constant_places, from_plain, is_exponent, is_round
using ..Expressions: real_value, shape_hash, spliced, tree_spans, vector_log, with_constants
using ..Evaluation: Slice, Tape, evaluate, forward!, load!
using ..Formulas: Factor, OperatorSet, Program, Sum, Term, applied, clone, column, compile!, expand!, factors_key
using ..Formulas: formula_of, group, has, has_real_powers, is_constant, is_expandable, nearest_plain_power, normalize!
using ..Formulas: term, tree_of, used_columns
using ..Problems: Dataset, Problem, Rules, complexity, effective_rows, is_well_formed, shared, subset, tuned
using ..Jobs: Island, Job, Member, is_cut_short, is_over, on_credit, settings, simpler_member, spend!, weighted_choice
using ..Jobs: weighted_index
using ..Optimize: back_substitute!, hold!, inner_product, inverse_hessian!
using ..Inference: Bill, form_key, formula_price!, formulas_of, operator_set, spelling_price
using ..Search: DEFAULT_ISLANDS, propose!
using ..Dynamics: Course, Effort, Fit, Kalman, MOST_STIFFNESS, Recording, Shooting, Trajectories, dimension
using ..Dynamics: disturbance_freedom, disturbance_rates, filter_nodes!, fit!, inputs_at, is_first, is_fitted
using ..Dynamics: linearized, lone_state, loosen!, node_count, noise_at, pieces_of, reserve!, snapped, state_count
using ..Dynamics: system_nats, system_price, unsmoothed, variables_along, with_shooting
using ..SparseSearch: lone_search, trees_after!
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export SystemIsland, SystemSettings, system_team

include("settings.jl")
include("library.jl")
include("weak_form.jl")
include("subsets.jl")
include("restating.jl")
include("simplifying.jl")
include("island.jl")

end
