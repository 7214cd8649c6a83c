-- Run from the repository's root, on the Lua files as they are written and on the assembled scripts.
std = "lua51"
read_globals = {"redis", "cmsgpack"}
max_line_length = 120

local ROOT = "lua/src/main/resources/dev/baton/lua/"

local function read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

local function names_defined_in(path)
  local names = {}
  for name in read(path):gmatch("\nlocal ([%w_ ]+)") do
    names[#names + 1] = name:match("^function (%S+)") or name:match("%S+")
  end
  return names
end

-- A file may use only its own names, and those that the files which it includes define. So an include cannot read the
-- locals of a script.
for path in io.popen("find " .. ROOT .. " -name '*.lua'"):lines() do
  local name = path:sub(#ROOT + 1)
  local visible, ignored = {}, {}
  for include in read(path):gmatch("%-%- @include (%S+)") do
    for _, defined in ipairs(names_defined_in(ROOT .. include .. ".lua")) do
      visible[#visible + 1] = defined
    end
  end
  -- The includes that all families share own the envelope and the receipt. Any other takes what it needs as parameters.
  if not name:find("/include/") then
    visible[#visible + 1], visible[#visible + 2] = "KEYS", "ARGV"
  end
  if name:find("^user/%a+%.lua") then
    visible[#visible + 1], visible[#visible + 2] = "user_script", "absent_key"
  end
  if name:find("include/") then
    for _, defined in ipairs(names_defined_in(path)) do
      -- Unused in this file.
      ignored[#ignored + 1] = "211/" .. defined
    end
  end
  files[path] = {read_globals = visible, ignore = ignored}
end

-- These show a local that has the name of an include's function. The warnings that are ignored come from the assembly:
-- a function stands below locals that its parameters are named after, and an inlined comparison may be negated.
files["lua/target/scripts"] = {
  globals = {"KEYS"},
  read_globals = {"ARGV"},
  ignore = {"431", "581"},
  max_line_length = false,
}
