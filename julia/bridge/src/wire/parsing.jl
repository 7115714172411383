"Packages that source written for PySR loads. Our `SymbolicRegression` stands in for them all."
const BACKEND_PACKAGES = (:SymbolicRegression, :DynamicExpressions, :LossFunctions)

"The user's source as a program, in which those packages' names are taken from ours."
parse_program(text::String, filename::String) = redirect_imports!(Meta.parseall(text; filename))::Expr

function redirect_imports!(@nospecialize(code), importing::Bool=false)
    code isa Expr || return code
    if importing && code.head === :. && code.args[1] in BACKEND_PACKAGES
        prepend!(code.args, (:Main, :LawSearchBridge, :SymbolicRegression))
    else
        for part in code.args
            redirect_imports!(part, importing || code.head in (:using, :import))
        end
    end
    return code
end
