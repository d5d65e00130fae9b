-- Loads sweep2d into LuaJIT. Gives the library, and the text of its declarations.
-- SWEEP2D_PREFIX names the folder that it was installed in.
local ffi = require("ffi")

local prefix = os.getenv("SWEEP2D_PREFIX") or "/usr/local"
local header = assert(io.open(prefix .. "/include/sweep2d.h")):read("*a")
local declarations = header:match("// BEGIN DECLARATIONS.*// END DECLARATIONS")
ffi.cdef(declarations)
return { library = ffi.load(prefix .. "/lib/libsweep2d.so"), declarations = declarations }
