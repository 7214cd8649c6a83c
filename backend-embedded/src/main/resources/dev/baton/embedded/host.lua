-- The globals that Redis gives a script, and the way in for Java. `command` is Java's, and runs one Redis command.
-- luacheck: globals run string.format, read globals cjson cmsgpack command sha1hex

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

local redis = {LOG_DEBUG = 0, LOG_VERBOSE = 1, LOG_NOTICE = 2, LOG_WARNING = 3}

-- Of the running script: the version of RESP in which it sees replies, and the last error of a command.
local protocol, command_error

function redis.pcall(...)
  local words = {...}
  for i = 1, math.max(1, select('#', ...)) do
    if type(words[i]) == 'number' then
      words[i] = format('%.17g', words[i])
    elseif type(words[i]) ~= 'string' then
      return {err = 'ERR Lua redis lib command arguments must be strings or integers'}
    end
  end
  return command(protocol, unpack(words))
end

function redis.call(...)
  local reply = redis.pcall(...)
  if type(reply) == 'table' and reply.err then
    command_error = reply.err
    error(reply.err, 0)
  end
  return reply
end

function redis.error_reply(text)
  return {err = text}
end

function redis.status_reply(text)
  return {ok = text}
end

function redis.setresp(version)
  if tonumber(version) ~= 2 and tonumber(version) ~= 3 then
    error('RESP version must be 2 or 3.', 2)
  end
  protocol = tonumber(version)
end

function redis.sha1hex(text)
  return sha1hex(tostring(text))
end

-- This server keeps no log.
function redis.log()
end

-- Scripts for Redis before 5 call this, and later servers answer the same.
function redis.replicate_commands()
  return true
end

-- Redis has these, so the error for one says whose fault it is.
local LACKING = {bit = true, coroutine = true, load = true, loadstring = true, os = true, struct = true}

local globals = {redis = redis, cjson = cjson, cmsgpack = cmsgpack}
globals._G = globals
for name in string.gmatch([[assert collectgarbage error getmetatable ipairs math next pairs pcall rawequal rawget rawset
    select setmetatable string table tonumber tostring type unpack xpcall]], '%a+') do
  globals[name] = _G[name]
end
setmetatable(globals, {
  __index = function(_, name)
    if LACKING[name] then
      error("The embedded backend lacks Lua's '" .. name .. "'", 2)
    end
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
  protocol, command_error = 2, nil
  local ok, reply = pcall(scripts[digest])
  if type(reply) == 'table' and reply.err then
    return tostring(reply.err)
  elseif not ok then
    return reply == command_error and command_error or 'ERR ' .. tostring(reply)
  end
  local flat = type(reply) == 'table'
  for i = 1, flat and #reply or 0 do
    flat = flat and (type(reply[i]) == 'number' or type(reply[i]) == 'string')
  end
  return flat and reply or 'ERR The script must return a flat array of integers and strings'
end
