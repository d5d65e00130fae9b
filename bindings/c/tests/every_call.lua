-- Calls every function of the header with null pointers and zeroes, and then with live objects and handles and every
-- number at NaN. None may crash, and each must refuse what it cannot use.
local ffi = require("ffi")
local sweep2d = require("sweep2d")
local sw = sweep2d.library

local functions = {}
for result, name, list in sweep2d.declarations:gsub("//[^\n]*", ""):gmatch("\n([%w_ ]+[ *])(sw2_[%w_]+)(%b());") do
  local types = {}
  for parameter in (list:sub(2, -2):gsub("[%w_]+ %b()%b()", "void *callback") .. ","):gmatch("%s*([^,]+),") do
    types[#types + 1] = parameter:match("^(.*[ *])[%w_]+$")
  end
  functions[#functions + 1] = { name = name, types = types, has_status = result == "sw2_status " }
end
assert(#functions > 200, #functions)

local function call(callee, argument)
  local arguments = {}
  for index, kind in ipairs(callee.types) do arguments[index] = argument(kind) or ffi.new(kind) end
  return sw[callee.name](unpack(arguments))
end

local function expect(callee, status, wanted)
  if callee.has_status and status ~= sw[wanted] then
    error(("%s gave %d, not %s: %s"):format(callee.name, tonumber(status), wanted, ffi.string(sw.sw2_last_error())))
  end
end

for _, callee in ipairs(functions) do
  expect(callee, call(callee, function() end), callee.name:match("_free$") and "SW2_OK" or "SW2_BAD_POINTER")
end

local function defined(kind)
  local def = ffi.new(kind)
  assert(sw[kind .. "_init"](def, ffi.sizeof(def)) == sw.SW2_OK)
  return def
end

local world, circle, rod = sw.sw2_world_new(), defined("sw2_shape_def"), defined("sw2_joint_def")
local live = { sw2_body = ffi.new("sw2_body"), sw2_shape = ffi.new("sw2_shape"), sw2_joint = ffi.new("sw2_joint") }
local stale = { sw2_body = ffi.new("sw2_body"), sw2_shape = ffi.new("sw2_shape"), sw2_joint = ffi.new("sw2_joint") }
circle.radius = 1
for _, handles in ipairs({ stale, live }) do
  assert(sw.sw2_add_body(world, defined("sw2_body_def"), nil, 0, rod.a) == sw.SW2_OK)
  assert(sw.sw2_add_body(world, defined("sw2_body_def"), nil, 0, handles.sw2_body) == sw.SW2_OK)
  assert(sw.sw2_add_shape(world, handles.sw2_body, circle, handles.sw2_shape) == sw.SW2_OK)
  rod.b = handles.sw2_body
  assert(sw.sw2_add_joint(world, rod, handles.sw2_joint) == sw.SW2_OK)
end
assert(sw.sw2_remove_body(world, stale.sw2_body) == sw.SW2_OK)
local before = ffi.new("sw2_world *[1]")
assert(sw.sw2_world_clone(world, before) == sw.SW2_OK)

local nan = 0 / 0
local not_finite = {
  float = nan, double = nan, sw2_vec2 = { nan, 0 }, sw2_position = { 0, nan }, sw2_pose = { { 0, 0 }, nan },
}
local definitions = { sw2_shape_def = circle, sw2_joint_def = rod, sw2_character = defined("sw2_character") }
local room = ffi.new("uint64_t[64]")

-- A valid argument for the parameter, unless `special` has one for its type.
local function arguments_with(special, handles)
  return function(kind)
    local base, is_pointer = kind:gsub("const ", ""):match("[%w_]+"), kind:match("%*")
    if not is_pointer then return special[base] or handles[base] end
    if base == "sw2_world" then return world end
    return definitions[base] or not kind:match("const") and ffi.cast(kind, room) or nil
  end
end

local function takes(callee, set)
  for _, kind in ipairs(callee.types) do
    if set[kind:match("^([%w_]+) $")] then return true end
  end
end

-- These answer for a handle that is gone.
local takes_stale = { sw2_release_body = true, sw2_body_get_name = true, sw2_joint_get_name = true }

local tried = 0
for _, callee in ipairs(functions) do
  if (callee.types[1] or ""):match("sw2_world %*$") and not callee.name:match("_rope") then
    if takes(callee, stale) and not takes_stale[callee.name] then
      expect(callee, call(callee, arguments_with({}, stale)), "SW2_BAD_HANDLE")
      expect(callee, call(callee, arguments_with({}, {})), "SW2_BAD_HANDLE")
      tried = tried + 1
    end
    if takes(callee, not_finite) then
      expect(callee, call(callee, arguments_with(not_finite, live)), "SW2_BAD_VALUE")
      tried = tried + 1
    end
  end
end
assert(tried > 100, tried)

local difference = ffi.new("sw2_bytes")
assert(sw.sw2_difference(world, before[0], difference) == sw.SW2_OK)
assert(difference.length == 0, ffi.string(difference.data))
print(("%d functions refuse null, and %d calls refuse bad handles or numbers"):format(#functions, tried))
