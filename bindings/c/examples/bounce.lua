-- Drops a ball through a platform that a hook has switched off, and onto the ground: luajit bounce.lua
local ffi = require("ffi")
local sw = require("sweep2d").library

local function check(status)
  if status ~= sw.SW2_OK then error(ffi.string(sw.sw2_last_error()), 2) end
end

-- The header's `_default` functions are inline, so a definition comes from its `_init`.
local function define(name, fields)
  local def = ffi.new(name)
  check(sw[name .. "_init"](def, ffi.sizeof(def)))
  for key, value in pairs(fields) do def[key] = value end
  return def
end

local world = ffi.gc(sw.sw2_world_new(), sw.sw2_world_free)

local function add(body, shape)
  local handle = ffi.new("sw2_body")
  check(sw.sw2_add_body(world, define("sw2_body_def", body), define("sw2_shape_def", shape), 1, handle))
  return handle
end

local box = sw.SW2_SHAPE_BOX
add({ kind = sw.SW2_STATIC, position = { 0, -0.5 } }, { kind = box, size = { 20, 1 } })
add({ kind = sw.SW2_STATIC, position = { 0, 2 } }, { kind = box, size = { 4, 0.2 }, hooks = true })
local ball = add({ position = { 0, 4 } }, { radius = 0.5 })

check(sw.sw2_step_with(world, 120, define("sw2_hooks", { filter = function() return false end })))
local position = ffi.new("sw2_position")
check(sw.sw2_body_get_position(world, ball, position))
print(("the ball rests at %.2f, and the hash is %s"):format(position.y, bit.tohex(sw.sw2_hash(world))))
assert(math.abs(position.y - 0.5) < 0.01)
