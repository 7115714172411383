"Real equations as sums of products of powers: one normal form, and its rewrites. Nothing here is random."
module Formulas

using ..Expressions: @code_str, BUILTIN_OPERATORS, CALL, Language, Node, Tree, VARIABLE, bits, call, constant, fold
using ..Expressions: parameter, position_of, real_constant, real_power, real_value, variable
import ..Expressions: to_plain

export APPLIED, COEFFICIENT, COLUMN, FULL_MASK, Factor, GROUP, LOG_COEFFICIENT, OperatorSet, POWER, Program
export REAL_POWERS, Slot, Sum, Term, all_factors, all_sums, all_terms, applied, applies, base_key, called!, clone
export clear_fractions!, code_at, column, compile!, divide_through!, dormant_column, each_factor, expand!, factor_out!
export factor_out_number!, factors_key, formula_of, group, has, has_division, has_phase, has_positive_base
export has_real_powers, is_constant, is_expandable, is_free, is_logarithm, is_wave, lowest_powers, mask_bit, mask_of
export masked, merge_logarithms!, monomial, nearest_plain_power, normalize!, number, offers, properties_at
export push_inside!, raised, release!, rough_size, scale!, settle!, shift_phase!, split_logarithm!, sum_from_plain
export sum_key, term, tree_of, used_columns, write_back!

include("operator_set.jl")
include("formula.jl")
include("hashing.jl")
include("normal_form.jl")
include("reading.jl")
include("writing.jl")
include("compiling.jl")
include("rewrites.jl")

end
