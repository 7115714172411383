"The fit of a formula that the user gives: least squares from many starting values, drawn at the scales of the data."
module MultiStart

using Random: Xoshiro
using ..Expressions: @code_str, ByLevel, Language, Tree, as_parameters, constant_places, is_by_level, is_exponent
using ..Expressions: level_column, span, with_constants, with_real, with_value
using ..Evaluation: Tape, forward!, load!
using ..Losses: SquaredError
using ..Problems: Problem, as_floats, as_least_squares, shared, subsample, subset
using ..Jobs: FITTING_ROWS, Island, Job, is_over, on_credit, spend!
using ..Optimize: Fitter, Sample, levenberg_marquardt!, optimize_constants, with_fitter
using ..Search: propose!
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export StartIsland

include("starting_values.jl")
include("island.jl")

end
