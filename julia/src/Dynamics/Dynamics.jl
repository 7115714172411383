"""
Systems of differential equations, fitted to a recording and weighed by its evidence.

The states follow the system but for small random disturbances, and are measured with noise. Every time is a node
from which the system is shot to the next, and a Kalman filter joins the shots.
"""
module Dynamics

using Random: Xoshiro
using ..Expressions: Coordinates, Language, Node, PARAMETER, Tree, VARIABLE, constant, constant_places, has_value
using ..Expressions: is_exponent, is_named, is_round, parameter, real_sqrt, real_value, tree_hash, tree_spans
using ..Expressions: vector_log, with_constants
using ..Evaluation: Slice, Tape, backward!, fill_rows!, jacobian_column, load!, recompute!, root_adjoints, seek!
using ..Formulas: APPLIED, GROUP, Term, all_factors, factors_key, is_constant, is_free
using ..Problems: ALWAYS, Dataset, Floor, Memo, NEVER, NoisePrior, Objective, Problem, Rules, SamplePlan, Scorer, Units
using ..Problems: borrowing, subset, table_rows, tuned
using ..Jobs: Deadline, Job, Member, NO_DEADLINE, has_passed
using ..Optimize: Block, LeastSquares, NormalEquations, add_block!, clear!, dot_product, equilibrate!, fit_and_snap!
using ..Optimize: solve!
using ..Inference: Assessment, Bill, OuterTerm, Prices, absorb_rows!, column_lengths, conditional_costs, constant_errors
using ..Inference: crosses_pole, formula_price!, formulas_of, linearization, precision_price, spelling_price
using ..Inference: supported_digits
using ..Search: SearchState
import ..Problems: constant_units, floor_of, observations, planned_rows, ranking_size, row_count, unguarded_score
import ..Jobs: spend!
import ..Optimize: each_block, is_sum_of_squares, loss_at!, optimize_scalars
import ..Inference: assess, equation_price
import ..Search: is_audited, is_flawless

export Course, DynamicsSettings, Effort, Fit, Kalman, MOST_STIFFNESS, Recording, Shooting, StateNoise, Trajectories
export dimension, disturbance_freedom, disturbance_rates, filter_nodes!, fit!, inputs_at, is_first, is_fitted
export linearized, lone_state, loosen!, node_count, noise_at, pieces_of, reserve!, snapped, state_count, state_noises
export system_nats, system_price, system_problem, system_rules, unsmoothed, variables_along, with_shooting

include("settings.jl")
include("recording.jl")
include("kalman.jl")
include("flow.jl")
include("course.jl")
include("shooting.jl")
include("linearized.jl")
include("smoothing.jl")
include("excerpts.jl")
include("criterion.jl")
include("evidence.jl")
include("simulation.jl")
include("assessment.jl")

end
