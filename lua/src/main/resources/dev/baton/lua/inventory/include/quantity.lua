-- Exact quantities, up to the range of a long. Nearly all are small, and Lua's own numbers are exact for those. So a
-- *quantity* is a plain number until it reaches PLAIN_LIMIT, and from then on a long, which costs a table for each sum.
-- @include include/values
-- @include counter/include/long

-- Far enough below 2 ^ 53 for the sum of two plain numbers to be exact too.
local PLAIN_LIMIT = 1e15
local PLAIN_DIGITS = 15

local function as_long(quantity)
  if type(quantity) == 'table' then
    return quantity
  end
  local high = math.floor(quantity / BILLION)
  return {high, quantity - high * BILLION}
end

-- Does what plain numbers cannot. It is one function, so that a call on small quantities makes none for longs.
-- @seldom
local function on_longs(operation, a, b)
  if operation == 'parse' then
    return parse_long(a)
  elseif operation == 'format' then
    return format_long(a)
  elseif operation == 'fits' then
    return is_in_range(a)
  elseif operation == '+' then
    return plus(as_long(a), as_long(b))
  elseif operation == '-' then
    return minus(as_long(a), as_long(b))
  elseif operation == '<' then
    return less(as_long(a), as_long(b))
  end
end

local function are_plain(a, b)
  return type(a) == 'number' and type(b) == 'number'
end

local function sum_of(a, b)
  return are_plain(a, b) and a + b < PLAIN_LIMIT and a + b or on_longs('+', a, b)
end

-- Neither may be negative.
local function difference_of(a, b)
  return are_plain(a, b) and a - b or on_longs('-', a, b)
end

local function is_below(a, b)
  if are_plain(a, b) then
    return a < b
  end
  return on_longs('<', a, b)
end

-- A sum may be too large for a long.
local function overflows(quantity)
  return type(quantity) == 'table' and not on_longs('fits', quantity)
end

-- `text` must be a whole number in decimal.
local function parse_quantity(text)
  return #text <= PLAIN_DIGITS and text + 0 or on_longs('parse', text)
end

local function format_quantity(quantity)
  return type(quantity) == 'number' and digits(quantity) or on_longs('format', quantity)
end
