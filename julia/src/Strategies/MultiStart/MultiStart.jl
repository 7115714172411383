"The fit of a formula that the user gives: least squares from many starting values, drawn at the scales of the data."
module MultiStart

using Random: Xoshiro
using ..Expressions: @code_str, ByLevel, CALL, Language, Node, Tree, as_parameters, constant_places, first_place
using ..Expressions: has_value, is_by_level, is_exponent, level_column, span, varies_by_level, with_real, with_value
using ..Evaluation: Tape, forward!, load!
using ..Losses: SquaredError
using ..Problems: Dataset, Problem, as_floats, as_least_squares, row_count, shared, subsample, subset
using ..Jobs: FITTING_ROWS, Island, Job, is_over, on_credit, spend!
using ..Optimize: Fitter, Sample, levenberg_marquardt!, optimize_constants, with_fitter
using ..Search: propose!
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export StartIsland

include("starting_values.jl")
include("island.jl")

end
