-- Usage in a string: the permits used, a time of 16 digits with nothing between, and a space and a remainder unless that
-- is 0. The server stores a value that looks like a long in less memory.
-- @include include/fields
-- @include include/numbers
local function read_usage(key)
  local digits, remainder = fields(redis.call('GET', key) or '00000000000000000', '^(%d+) ?(%d*)$')
  return matched(tonumber(string.sub(digits, 1, -17)), string.sub(digits, -16) + 0, tonumber(remainder) or 0)
end

local function write_usage(key, used, at, remainder, expiry)
  redis.call('SET', key, string.format(remainder > 0 and '%d%016d %d' or '%d%016d', used, at, remainder),
    'PXAT', int(math.ceil(expiry / 1000)))
end
