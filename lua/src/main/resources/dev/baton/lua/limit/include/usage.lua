-- The usage of a token bucket or a fixed window, in a string: the permits used, then with no space a time of 16 digits,
-- then a space and a remainder unless that is 0. The server needs less memory for a value that looks like a long.
-- @include include/envelope
-- @include include/values

-- Returns the permits used, the time and the remainder, which are all 0 if nothing is stored.
local function parse_usage(stored)
  if not stored then
    return 0, 0, 0
  end
  local number, remainder = string.match(stored, '^(%d+) ?(%d*)$')
  if not number or #number <= TIME_DIGITS then
    error(FOREIGN_VALUE, 0)
  end
  return string.sub(number, 1, -TIME_DIGITS - 1) + 0, string.sub(number, -TIME_DIGITS) + 0,
    remainder == '' and 0 or remainder + 0
end

local function format_usage(used, time, remainder)
  return string.format(remainder > 0 and '%d%016d %d' or '%d%016d', used, time, remainder)
end

local function format_expiry(time)
  return string.format('%d', (time + 999) / 1000)
end

local function write_usage(key, used, time, remainder, expiry)
  redis.call('SET', key, format_usage(used, time, remainder), 'PXAT', format_expiry(expiry))
end
