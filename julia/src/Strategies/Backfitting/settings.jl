"Every number that tunes this strategy. A benchmark may set any of them."
Base.@kwdef mutable struct BackfittingSettings
    "The chance of going on from another equation of the front, and that a surrogate's island edits its front."
    change_base::Float64 = 0.1
    edit_front::Float64 = 0.2
    "The chance after each step of leaving a surrogate: when the candidate is one tree, and when it has other parts."
    leave_surrogate::NTuple{2,Float64} = (0.04, 0.25)
    "The least price of a node, in logarithm of loss, by which a find is kept. The greatest is ten times as much."
    keeping_price::Float64 = 0.02
    "What fitting under the true loss might gain."
    true_loss_gain::Float64 = 1.1
    "A constant is needless if dropping it raises the loss by less than this share."
    needless_constant::Float64 = 0.05
end
