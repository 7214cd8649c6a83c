-- Exact 64-bit integers, as high * 1e9 + low with 0 <= low < 1e9. They are stored in decimal, as INCRBY has them.
-- @include include/fields

local BILLION = 1000000000

local function long_add(high, low, other_high, other_low)
  high, low = high + other_high, low + other_low
  if low >= BILLION then
    return high + 1, low - BILLION
  end
  return high, low
end

local function long_negate(high, low)
  return long_add(-high - 1, BILLION - low, 0, 0)
end

local function long_fits(high, low)
  return (high < 9223372036 or high == 9223372036 and low <= 854775807)
    and (high > -9223372037 or high == -9223372037 and low >= 145224192)
end

local function long_parse(text)
  local sign, digits = fields(text, '^(%-?)(%d+)$')
  local high, low = tonumber(string.sub(digits, 1, -10)) or 0, tonumber(string.sub(digits, -9))
  if sign == '-' then
    high, low = long_negate(high, low)
  end
  if not long_fits(high, low) then
    error('WRONGTYPE A key holds a number outside the range of a long', 0)
  end
  return high, low
end
