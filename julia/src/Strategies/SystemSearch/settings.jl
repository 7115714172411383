"The tuning numbers of the search for systems. A benchmark may set any of them."
Base.@kwdef mutable struct SystemSettings
    "The odds of a move: by the weak form, by restating a rate, and by taking an equation from the front."
    system_move_odds::NTuple{3,Float64} = (1.0, 0.12, 0.1)
    "Moves on one course; moves without progress before a restart; and the chance that it is from the front."
    moves_in_a_round::Int = 3
    system_patience::Int = 12
    restart_from_front::Float64 = 0.4
    "The mean of the nats by which the next system may be worse."
    system_temperature::Float64 = 2.5
    "A new equation's fit begins with a disturbance in each step of at least this share of the noise."
    loosening::Float64 = 0.01
    "The stiffness of a step that any system may have."
    usual_stiffness::Float64 = 12.0
    # The weak form
    random_terms::Int = 60
    "The odds that a random term has a denominator, a function, a power, and a logistic switch."
    factor_odds::NTuple{4,Float64} = (2.5, 3.0, 1.0, 1.0)
    beam_width::Int = 6
    "The sums that one move hands to shooting, and the nats by which one may trail the best."
    tried_sums::Int = 5
    sum_slack::Float64 = 12.0
    "The least and the most disturbance that the weak form allows for in a step, as a share of the noise."
    weak_disturbances::NTuple{2,Float64} = (1e-4, 2.0)
    "What a coefficient is expected to cost in precision."
    coefficient_nats::Float64 = 2.0
end
