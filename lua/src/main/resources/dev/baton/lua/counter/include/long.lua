-- Exact 64-bit integers, which Lua's doubles cannot hold. A long is {high, low}, and stands for high * 1e9 + low with
-- 0 <= low < 1e9. It is never changed in place. It travels and is stored in decimal, as INCRBY has it.
-- @include include/values
local ZERO = {0, 0}
local BILLION = 1e9
local LOW_DIGITS = 9

-- Most numbers have no more digits than this, and no larger a `high`. A double holds those, so they convert at once.
local EXACT_DIGITS = 15
local EXACT_HIGH = 1e6

-- The two parts of -2 ^ 63, and of 2 ^ 63 - 1.
local LEAST_HIGH = -9223372037
local LEAST_LOW = 145224192
local MOST_HIGH = 9223372036
local MOST_LOW = 854775807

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

-- A sum or a difference may be out of range.
local function is_in_range(a)
  local high, low = a[1], a[2]
  return (high > LEAST_HIGH or high == LEAST_HIGH and low >= LEAST_LOW)
    and (high < MOST_HIGH or high == MOST_HIGH and low <= MOST_LOW)
end

local function parse_long(text)
  if #text <= EXACT_DIGITS and string.find(text, '^%d+$') then
    local number = text + 0
    return {math.floor(number / BILLION), number % BILLION}
  end
  local sign, figures = string.match(text, '^(%-?)(%d+)$')
  if not sign then
    error(FOREIGN_VALUE, 0)
  end
  local size = #figures <= LOW_DIGITS and {0, figures + 0}
    or {string.sub(figures, 1, -LOW_DIGITS - 1) + 0, string.sub(figures, -LOW_DIGITS) + 0}
  local value = sign == '-' and minus(ZERO, size) or size
  if not is_in_range(value) then
    error('WRONGTYPE A key holds a number outside the range of a long', 0)
  end
  return value
end

-- As `parse_long`, for the many equal numbers of a batch. `parsed` starts as an empty table.
local function parse_long_once(parsed, text)
  parsed[text] = parsed[text] or parse_long(text)
  return parsed[text]
end

local function format_long(a)
  if a[1] < EXACT_HIGH and a[1] > -EXACT_HIGH then
    return string.format('%d', a[1] * BILLION + a[2])
  end
  local sign = ''
  if a[1] < 0 then
    sign, a = '-', minus(ZERO, a)
  end
  return sign .. string.format('%d%09d', a[1], a[2])
end
