"The names that Julia source written for PySR relies on, over our own trees and evaluator."
module SymbolicRegression

import LawSearch
using LawSearch: BUILTIN_OPERATORS, CALL, CONSTANT, VARIABLE
using LawSearch: Evaluator, Frame, Hardware, Language, Operator, Rules, Slice, Tree
using LawSearch: argument_spans, builtin, call, constant, evaluate!, fold, tree_spans, variable

export Dataset, Options, Node, Expression, AbstractExpression, AbstractExpressionNode, TemplateExpression
export get_tree, get_child, get_contents, tree_mapreduce, filter_map, count_nodes, count_constants, count_depth
export string_tree, compute_complexity, eval_tree_array, eval_diff_tree_array, eval_grad_tree_array
export ValidVector, D, DynamicExpressions, LossFunctions

include("named_losses.jl")
include("traced.jl")
include("valid_vector.jl")
include("maths.jl")
include("options.jl")
include("nodes.jl")
include("derivatives.jl")
include("evaluation.jl")
include("templates.jl")

# The other paths by which scripts reach these names.
const DynamicExpressions, LossFunctions = SymbolicRegression, SymbolicRegression
const InterfaceDynamicExpressionsModule = (; DE=DynamicExpressions)

end
