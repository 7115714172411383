"What the evidence of a system charges beside the `Prices` of its equations. A benchmark may set any of them."
Base.@kwdef mutable struct DynamicsSettings
    "The share of its price that a term is let off if an earlier equation has it too."
    shared_term_refund::Float64 = 0.5
    "A term with no coefficient, which holds in only one unit."
    bare_term_price::Float64 = 1.0
    "Each function, and each factor of a term beyond the second: most rates are made of pairs that meet."
    rate_function_price::Float64 = 1.0
    degree_price::Float64 = 0.7
    "A pole that lies between the nodes of the course."
    crossed_pole_price::Float64 = 10.0
end

"In a rate, a lone column, a proportion and a line are no more and no less likely than they look."
const RATE_PRICES = Dict{String,Any}(
    "lone_column_price" => 0.0, "proportion_price" => 0.0, "line_discount" => 0.0, "unit_prices" => Any[0.5, 1.0]
)
