"Real equations as sums of products of powers: one normal form, and its rewrites. Nothing here is random."
module Formulas

using ..Expressions: @code_str, BUILTIN_OPERATORS, CALL, Language, Tree, VARIABLE, bits, call, constant, fold, parameter
using ..Expressions: position_of, real_constant, real_power, real_value, variable
import ..Expressions: to_plain

export APPLIED, COEFFICIENT, COLUMN, FULL_MASK, Factor, GROUP, LOG_COEFFICIENT, OperatorSet, POWER, Program, REAL_POWERS
export Slot, Sum, Term, all_factors, all_sums, all_terms, applied, applies, base_key, called!, clear_fractions!, clone
export code_at, column, compile!, divide_through!, dormant_column, each_factor, expand!, factor_out!, factor_out_number!
export factors_key, formula_of, group, has, has_division, has_phase, has_positive_base, has_real_powers, is_constant
export is_expandable, is_free, is_logarithm, is_wave, lowest_powers, mask_bit, mask_of, masked, merge_logarithms!
export monomial, nearest_plain_power, normalize!, number, offers, properties_at, push_inside!, raised, release!
export rough_size, scale!, settle!, shift_phase!, split_logarithm!, sum_from_plain, sum_key, term, tree_of, used_columns
export write_back!

include("operator_set.jl")
include("formula.jl")
include("hashing.jl")
include("normal_form.jl")
include("reading.jl")
include("writing.jl")
include("compiling.jl")
include("rewrites.jl")

end
