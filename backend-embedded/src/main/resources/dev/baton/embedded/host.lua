-- The globals that Redis gives a script, and the way in for Java. `command` is Java's, and runs one Redis command.
-- luacheck: globals command run string.format

-- C's long has 32 bits on Windows, where %d would cut a time short.
local format = string.format
function string.format(pattern, ...)
  return format(string.gsub(pattern, '(%%[-+ 0-9]*)(.)', function(flags, kind)
    return kind == 'd' and flags .. '.0f' or nil
  end), ...)
end
if format('%d', 2 ^ 53) == '9007199254740992' then
  string.format = format
end

local redis = {}

function redis.pcall(...)
  local words = {...}
  for i = 1, math.max(1, select('#', ...)) do
    if type(words[i]) == 'number' then
      words[i] = format('%.17g', words[i])
    elseif type(words[i]) ~= 'string' then
      return {err = 'ERR Lua redis lib command arguments must be strings or integers'}
    end
  end
  return command(unpack(words))
end

function redis.call(...)
  local reply = redis.pcall(...)
  if type(reply) == 'table' and reply.err then
    error(reply)
  end
  return reply
end

function redis.error_reply(text)
  return {err = text}
end

function redis.status_reply(text)
  return {ok = text}
end

-- Receipts never leave this server, so any encoding will do that gives a flat array back.
local cmsgpack = {}

function cmsgpack.pack(values)
  local parts = {}
  for i, value in ipairs(values) do
    parts[i] = format(type(value) == 'number' and '%.17g' or '%q', value)
  end
  return table.concat(parts, ',')
end

function cmsgpack.unpack(text)
  return setfenv(assert(loadstring('return {' .. text .. '}')), {})()
end

local globals = {redis = redis, cmsgpack = cmsgpack}
for name in string.gmatch([[assert error ipairs math next pairs pcall rawequal rawget select string table tonumber
    setmetatable tostring type unpack xpcall]], '%a+') do
  globals[name] = _G[name]
end
setmetatable(globals, {
  __index = function(_, name)
    error("Script attempted to access nonexistent global variable '" .. name .. "'", 2)
  end,
  __newindex = function(_, name)
    error("Script attempted to create global variable '" .. name .. "'", 2)
  end,
})

local scripts = {}

-- Takes a digest, its source if it is new here, the keys and the arguments. Returns an array, or an error's text.
function run(call)
  local digest = call[1]
  if not scripts[digest] then
    local script, problem = loadstring(call[2], '@user_script')
    assert(script, 'Error compiling script: ' .. tostring(problem))
    scripts[digest] = setfenv(script, globals)
  end
  rawset(globals, 'KEYS', call[3])
  rawset(globals, 'ARGV', call[4])
  local ok, reply = pcall(scripts[digest])
  if type(reply) == 'table' and reply.err then
    return tostring(reply.err)
  elseif not ok then
    return 'ERR ' .. tostring(reply)
  end
  local flat = type(reply) == 'table'
  for i = 1, flat and #reply or 0 do
    flat = flat and (type(reply[i]) == 'number' or type(reply[i]) == 'string')
  end
  return flat and reply or 'ERR The script must return a flat array of integers and strings'
end
