-- Exact integers as {high, low}, which stands for high * 1e9 + low with 0 <= low < 1e9. They travel and are stored in
-- decimal, as INCRBY has them.
-- @include include/fields
local BILLION, ZERO = 1000000000, {0, 0}

local function plus(a, b)
  local low = a[2] + b[2]
  return low < BILLION and {a[1] + b[1], low} or {a[1] + b[1] + 1, low - BILLION}
end

local function minus(a, b)
  local low = a[2] - b[2]
  return low >= 0 and {a[1] - b[1], low} or {a[1] - b[1] - 1, low + BILLION}
end

local function less(a, b)
  return a[1] < b[1] or a[1] == b[1] and a[2] < b[2]
end

local LEAST, MOST = {-9223372037, 145224192}, {9223372036, 854775807}
local function is_long(a)
  return not less(a, LEAST) and not less(MOST, a)
end

local parsed = {}
local function long(text)
  if not parsed[text] then
    local sign, digits = fields(text, '^(%-?)(%d+)$')
    local size = {tonumber(string.sub(digits, 1, -10)) or 0, tonumber(string.sub(digits, -9))}
    parsed[text] = sign == '-' and minus(ZERO, size) or size
    if not is_long(parsed[text]) then
      error('WRONGTYPE A key holds a number outside the range of a long', 0)
    end
  end
  return parsed[text]
end

local function decimal(a)
  if a[1] < 0 then
    return '-' .. decimal(minus(ZERO, a))
  end
  return a[1] == 0 and string.format('%d', a[2]) or string.format('%d%09d', a[1], a[2])
end
