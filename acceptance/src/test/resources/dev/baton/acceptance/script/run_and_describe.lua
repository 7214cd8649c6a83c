-- Runs a command, and describes its reply and then all the keys. ARGV has the version of RESP, and the command.

local UNORDERED = {SMEMBERS = true, SUNION = true, SINTER = true, SDIFF = true, SPOP = true, SRANDMEMBER = true}
local READ_ALL = {
  string = {'GET'},
  hash = {'HGETALL'},
  list = {'LRANGE', 0, -1},
  set = {'SMEMBERS'},
  zset = {'ZRANGE', 0, -1, 'WITHSCORES'},
  none = {'EXISTS'},
}

-- The two servers have their own clocks, so times are compared in steps of 1,000 s.
local TIME_STEP = {TTL = 1e3, EXPIRETIME = 1e9, PTTL = 1e6, PEXPIRETIME = 1e12}

local function describe(value, unordered)
  if type(value) ~= 'table' then
    -- Redis 7.0 writes a score with 17 digits, and later versions with as few as they can.
    local fraction = type(value) == 'string' and string.find(value, '^%-?%d+%.%d+e?[+-]?%d*$') and tonumber(value)
    return type(value) .. ':' .. tostring(fraction or value)
  end
  local parts = {}
  for key, item in pairs(value) do
    local position = unordered and type(key) == 'number' and '' or describe(key)
    parts[#parts + 1] = position .. '=' .. describe(item, unordered)
  end
  table.sort(parts)
  return '{' .. table.concat(parts, ', ') .. '}'
end

local function run(command, ...)
  local reply = redis.pcall(command, ...)
  if type(reply) == 'table' and reply.err then
    return 'error ' .. reply.err
  elseif TIME_STEP[command] and reply > 0 then
    reply = math.floor(reply / TIME_STEP[command] + 0.5)
  end
  return describe(reply, UNORDERED[command] or command == 'SSCAN')
end

redis.setresp(tonumber(ARGV[1]))
local lines = {run(unpack(ARGV, 2))}
redis.setresp(2)
for _, key in ipairs(KEYS) do
  local kind = redis.call('TYPE', key).ok
  lines[#lines + 1] = kind .. ' ' .. run('PTTL', key) .. ' ' .. run(READ_ALL[kind][1], key, unpack(READ_ALL[kind], 2))
end
return table.concat(lines, '\n')
