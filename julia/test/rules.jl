language = language_of("+ - * / ^", "sqrt exp sin")
allows(rules, expression) = L.is_well_formed(rules, language, tree(language, expression))

@testset "complexity" begin
    candidate = tree(language, :(x1 * 2.0 + exp(x2)))
    @test L.complexity(Rules(), candidate) == 6
    weighted = Rules(;
        operator_complexity=[1, 1, 2, 1, 1, 1, 3.4, 1], variable_complexity=[1, 5], constant_complexity=0.5,
    )
    @test L.complexity(weighted, candidate) == 13
end

@testset "depth, arguments and nesting" begin
    @test allows(Rules(; maxdepth=3), :(exp(x1 + x2)))
    @test !allows(Rules(; maxdepth=3), :(exp(x1 + sin(x2))))
    capped = Rules(; argument_caps=Dict(5 => [-1, 1]))
    @test allows(capped, :((x1 + x2)^2.0))
    @test !allows(capped, :(x1^sin(x2)))
    nested = Rules(; nesting_caps=[(8, 7, 1)])
    @test allows(nested, :(sin(exp(x1) + exp(x2))))
    @test !allows(nested, :(sin(exp(x1 + exp(x2)))))
end

@testset "units" begin
    dimension(length, time) = (0.0, Float64(length), Float64(time), 0.0, 0.0, 0.0, 0.0)
    speed(pure) = Rules(; units=Units([dimension(1, 0), dimension(0, 1)], dimension(1, -1), pure))
    for expression in (:(x1 / x2), :(sqrt(x1^2.0 / (x2 * x2))), :(x1 / x2 * sin(x1 / x1)))
        @test allows(speed(true), expression)
    end
    for expression in (:(2.0 * x1), :(x1 / x2 + 1.0), :(x1 / x2 * exp(0.5 * x2)))
        @test allows(speed(false), expression)
        @test !allows(speed(true), expression)
    end
    for expression in (:x1, :(2.0 * (x1 + x2)), :(2.0 * exp(x1)), :(2.0 * x1^x2))
        @test !allows(speed(false), expression)
    end
end
