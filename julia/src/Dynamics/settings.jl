"What the evidence of a system charges beside the `Prices` of its equations. A benchmark may set any of them."
Base.@kwdef mutable struct DynamicsSettings
    "The share of its price that a term is let off if an earlier equation has it too."
    shared_term_refund::Float64 = 0.5
    "And the share of the cost of its precision, if its coefficient is the opposite of that one's."
    transfer_refund::Float64 = 0.75
    "A term with no coefficient, which holds in only one unit."
    bare_term_price::Float64 = 2.0
    "Each function, and each factor of a term beyond the second: most rates are made of pairs that meet."
    rate_function_price::Float64 = 1.0
    degree_price::Float64 = 1.5
    """
    A system that is much disturbed lacks something, for which any further term can stand in. So its prices rise by up
    to this share, from the first freedom on and by half of it at the second.
    """
    doubt::Float64 = 2.0
    doubted_freedoms::NTuple{2,Float64} = (20.0, 100.0)
    "A pole that lies between the nodes of the course."
    crossed_pole_price::Float64 = 10.0
end

"In a rate, a lone column, a proportion and a line are no more and no less likely than they look."
const RATE_PRICES = Dict{String,Any}(
    "lone_column_price" => 0.0, "proportion_price" => 0.0, "line_discount" => 0.0, "unit_prices" => Any[0.5, 1.0]
)
