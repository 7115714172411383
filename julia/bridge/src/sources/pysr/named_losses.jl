# The losses of LossFunctions.jl that PySR documents. Each is called as `loss(prediction, target)`.

abstract type SupervisedLoss end

"A function of the residual `prediction - target`."
abstract type DistanceLoss <: SupervisedLoss end
(loss::DistanceLoss)(prediction, target) = loss(prediction - target)

"A function of the agreement `prediction * target`, for targets of -1 and 1."
abstract type MarginLoss <: SupervisedLoss end
(loss::MarginLoss)(prediction, target) = loss(prediction * target)

softplus(x) = max(x, zero(x)) + log1p(exp(-abs(x)))
# The first form is exact near 0, and the second cannot overflow.
log_cosh(r) = abs(r) < 1 ? log1p(2 * sinh(r / 2)^2) : r + softplus(-2r) - log(oftype(r, 2))
hinge(x) = max(x, zero(x))

struct LPDistLoss{P} <: DistanceLoss end
LPDistLoss(p::Real) = LPDistLoss{p}()
const L1DistLoss = LPDistLoss{1}
const L2DistLoss = LPDistLoss{2}
(::LPDistLoss{P})(r) where {P} = abs(r)^P
(::L1DistLoss)(r) = abs(r)
(::L2DistLoss)(r) = abs2(r)

for (name, kind, formula) in (
    (:LogCoshLoss, DistanceLoss, :(log_cosh(x))),
    (:LogitDistLoss, DistanceLoss, :(2 * log_cosh(x / 2))),
    (:ZeroOneLoss, MarginLoss, :(oftype(x, x < 0))),
    (:PerceptronLoss, MarginLoss, :(hinge(-x))),
    (:L1HingeLoss, MarginLoss, :(hinge(1 - x))),
    (:L2HingeLoss, MarginLoss, :(hinge(1 - x)^2)),
    (:ModifiedHuberLoss, MarginLoss, :(x >= -1 ? hinge(1 - x)^2 : -4x)),
    (:L2MarginLoss, MarginLoss, :((1 - x)^2)),
    (:LogitMarginLoss, MarginLoss, :(softplus(-x))),
    (:ExpLoss, MarginLoss, :(exp(-x))),
    (:SigmoidLoss, MarginLoss, :(1 - tanh(x))),
)
    @eval begin
        struct $name <: $kind end
        (::$name)(x) = $formula
        export $name
    end
end

# These take one parameter, `p`, with a range and a formula each.
for (name, kind, allowed, formula) in (
    (:HuberLoss, DistanceLoss, :(p > 0), :(abs(x) <= p ? abs2(x) / 2.0 : p * (abs(x) - p / 2))),
    (:L1EpsilonInsLoss, DistanceLoss, :(p >= 0), :(hinge(abs(x) - p))),
    (:L2EpsilonInsLoss, DistanceLoss, :(p >= 0), :(hinge(abs(x) - p)^2)),
    (:PeriodicLoss, DistanceLoss, :(p > 0), :(2 * sinpi(x / p)^2)),
    (:QuantileLoss, DistanceLoss, :(0 <= p <= 1), :(x * ((x > 0) - p))),
    (:SmoothedL1HingeLoss, MarginLoss, :(p > 0), :(x >= 1 - p ? hinge(1 - x)^2 / 2p : 1 - p / 2 - x)),
    (:DWDMarginLoss, MarginLoss, :(p > 0), :(x <= p / (p + 1) ? 1.0 - x : (p / ((p + 1) * x))^p / (p + 1))),
)
    complaint = "$name(p) needs $allowed"
    @eval begin
        struct $name <: $kind
            p::Float64
            $name(p::Real) = $allowed ? new(p) : throw(ArgumentError($complaint))
        end
        (loss::$name)(x) = (p = loss.p; $formula)
        export $name
    end
end

HuberLoss() = HuberLoss(1)
PeriodicLoss() = PeriodicLoss(1)
const HingeLoss = L1HingeLoss
const EpsilonInsLoss = L1EpsilonInsLoss

export SupervisedLoss, DistanceLoss, MarginLoss, LPDistLoss, L1DistLoss, L2DistLoss, HingeLoss, EpsilonInsLoss
