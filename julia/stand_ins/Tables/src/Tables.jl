"Stand-in. Only the functions that PythonCall adds methods to: tables are not converted."
module Tables

function istable end
function columnaccess end
function columns end

end
