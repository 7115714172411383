"Stand-in. PythonCall asks CondaPkg for a Python only when Python is not the host, and ours is."
module CondaPkg
end
