"""
Pairs of spellings of one function, used both ways unless written with `=>`. `a`, `b` and `c` stand for
any subtree and `k` for a constant. Some hold only on part of the domain, so results are checked on data.
"""
const IDENTITIES = quote
    a + b => b + a
    a * b => b * a
    (a + b) + c == a + (b + c)
    (a + b) - c == a + (b - c)
    (a - b) - c == a - (b + c)
    (a - b) + c == a - (b - c)
    (a - b) - c => (a - c) - b
    (a * b) * c == a * (b * c)
    (a * b) / c == a * (b / c)
    (a / b) / c == a / (b * c)
    (a / b) * c == a / (b / c)
    (a / b) / c => (a / c) / b
    (a / b) / c => a * (1 / b / c)
    a / (b * c) => (a / c) / b

    a * (b + c) == a * b + a * c
    a * (b - c) == a * b - a * c
    (a + b) / c == a / c + b / c
    (a - b) / c == a / c - b / c
    a * (b + 1) == a * b + a
    a / (a + b) == 1 / (1 + b / a)
    a + a == 2 * a

    a - k => a + -k
    a + k => a - -k
    a - k * b => a + -k * b
    a + k * b => a - -k * b
    k * (a - b) => -k * (b - a)
    a - b == a + -b
    a - b == a + -1 * b
    -(a - b) == b - a
    -a == -1 * a
    a / k => a * (1 / k)
    a * k => a / (1 / k)
    a / b == a * inv(b)
    a / b == a * b^-1
    a * b == a / (1 / b)
    inv(a) == 1 / a
    inv(a * b) == inv(a) * inv(b)
    inv(a / b) == b / a
    1 / (a / b) == b / a

    square(a) == a * a
    square(a) == a^2
    a * a == a^2
    cube(a) == a * square(a)
    cube(a) == a * (a * a)
    cube(a) == a^3
    sqrt(a) == a^0.5
    cbrt(a) == a^(1 / 3)
    square(a * b) == square(a) * square(b)
    square(a / b) == square(a) / square(b)
    sqrt(a * b) == sqrt(a) * sqrt(b)
    sqrt(a / b) == sqrt(a) / sqrt(b)
    sqrt(square(a)) => abs(a)
    sqrt(square(a)) => a
    square(sqrt(a)) => a
    square(a^b) => a^(2 * b)
    sqrt(a^b) => a^(0.5 * b)
    square(a)^b => a^(2 * b)
    (a * a)^b => a^(2 * b)
    sqrt(a)^b => a^(0.5 * b)

    (a^b)^c == a^(b * c)
    (a * b)^c == a^c * b^c
    (a / b)^c == a^c / b^c
    a^(b + c) == a^b * a^c
    a^(b - c) == a^b / a^c
    a^b * a => a^(b + 1)
    a^b / a => a^(b - 1)
    a / b^k => a * b^-k
    a * b^k => a / b^-k
    (a / b)^k => (b / a)^-k
    (a / b)^(k * c) => (b / a)^(-k * c)
    a * b^(-1 * c) => a / b^c
    a / (b / c)^d => a * (c / b)^d
    exp(b * log(a)) == a^b
    exp(log(a) / b) => a^(1 / b)
    exp(a)^b == exp(a * b)
    exp(k * a) => exp(k)^a
    exp(a + b) == exp(a) * exp(b)
    exp(a - b) == exp(a) / exp(b)
    log(a * b) == log(a) + log(b)
    log(a / b) == log(a) - log(b)
    log(a^b) == b * log(a)
    exp(log(a)) => a
    log(exp(a)) => a
    sin(2 * a) == 2 * (sin(a) * cos(a))
    sin(a) / cos(a) == tan(a)

    a + 0 => a
    a - 0 => a
    a * 1 => a
    a / 1 => a
    a^1 => a
    a - a => 0
    a / a => 1
end

"Spellings that are no shorter, but have other constants. One of those may be all that varies between levels."
const REPARAMETRIZATIONS = quote
    k * exp(a) => exp(a + log(k))
    k * a + b => k * (a + b / k)
    k * a - b => k * (a - b / k)
    b + k * a => k * (a + b / k)
    b - k * a => k * (b / k - a)
    k * a + b * c => k * (a + b / k * c)
    k * a - b * c => k * (a - b / k * c)
    b * c + k * a => k * (b / k * c + a)
    b * c - k * a => k * (b / k * c - a)
end

"A sigmoid by its midpoint, which means something, and which a fit finds however far the origin is."
const MIDPOINTS = quote
    a / (k * exp(b * c) + 1) => a / (exp(b * (c + log(k) / b)) + 1)
    a / (k * c^b + 1) => a / ((c / k^(-1 / b))^b + 1)
end

"A call of the built-in `code` on `arguments`; or with code 0, the subtree `slot`; or with slot 0 too, a number."
struct Pattern
    code::Int
    arguments::Vector{Pattern}
    slot::Int
    number::Float64
end

const SLOTS = (:a, :b, :c, :d, :k)
const CONSTANT_SLOT = length(SLOTS)

Pattern(number::Real) = Pattern(0, [], 0, number)
Pattern(name::Symbol) = Pattern(0, [], findfirst(==(name), SLOTS), 0.0)
function Pattern(expression::Expr)
    name, arguments = String(expression.args[1]), Pattern[Pattern(argument) for argument in expression.args[2:end]]
    operator = builtin(name == "-" && length(arguments) == 1 ? "neg" : name, length(arguments))
    all(is_number, arguments) && return Pattern(operator.f((argument.number for argument in arguments)...))
    return Pattern(operator.code, arguments, 0, 0.0)
end

is_number(pattern::Pattern) = pattern.code == 0 && pattern.slot == 0

"For each built-in, the rewrites of a call of it."
function rewrites_by_code(identities::Expr)
    by_code = [Pair{Pattern,Pattern}[] for _ in BUILTIN_OPERATORS]
    for identity in filter(line -> line isa Expr, identities.args)
        sign, left, right = identity.args[1], Pattern(identity.args[2]), Pattern(identity.args[3])
        push!(by_code[left.code], left => right)
        sign == :(==) && push!(by_code[right.code], right => left)
    end
    return by_code
end

const REWRITES_BY_CODE, REPARAMETRIZATIONS_BY_CODE = rewrites_by_code(IDENTITIES), rewrites_by_code(REPARAMETRIZATIONS)
const MIDPOINTS_BY_CODE = rewrites_by_code(MIDPOINTS)
