"Stand-in. No preference is ever set, so PythonCall takes its defaults and the environment."
module Preferences

macro load_preference(name, fallback=nothing)
    return esc(fallback)
end

end
