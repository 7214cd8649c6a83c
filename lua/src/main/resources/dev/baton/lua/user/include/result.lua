-- Flattens what an application's script has returned, since a backend carries only flat arrays:
--
--   NIL    INTEGER, value    STRING, value    ARRAY, length, items    ERROR, message
--
-- A value becomes what EVAL gives a client that speaks RESP2, so a map is an array of keys and values in turn.
local NIL = 0
local INTEGER = 1
local STRING = 2
local ARRAY = 3
local ERROR = 4

local DEEPEST = 100

-- The significant digits that may be enough for a double to read back the same, and those that always are.
local FEWEST_DIGITS = 15
local MOST_DIGITS = 17

-- Returns a table's own field, if it has this type.
local function field_of_type(value, name, kind)
  local field = rawget(value, name)
  return type(field) == kind and field or nil
end

local function format_double(number)
  if number ~= number then
    return 'nan'
  end
  local digits = FEWEST_DIGITS
  while digits < MOST_DIGITS and tonumber(string.format('%.' .. digits .. 'g', number)) ~= number do
    digits = digits + 1
  end
  return string.format('%.' .. digits .. 'g', number)
end

-- Returns the text of a status, a double, a big number or a verbatim string, and nothing for any other table.
local function text_of_table(value)
  local status, double = field_of_type(value, 'ok', 'string'), field_of_type(value, 'double', 'number')
  if double and not status then
    return format_double(double)
  end
  local line = status and string.match(status, '^%Z*') or field_of_type(value, 'big_number', 'string')
  if line then
    return (string.gsub(line, '[\r\n]', ' '))
  end
  local verbatim = field_of_type(value, 'verbatim_string', 'table')
  return verbatim and field_of_type(verbatim, 'format', 'string') and field_of_type(verbatim, 'string', 'string')
end

-- Returns the items of a map, a set or an array. An array ends at its first nil.
local function items_of_table(value)
  local map = field_of_type(value, 'map', 'table')
  local keyed = map or field_of_type(value, 'set', 'table')
  if not keyed then
    return value
  end
  local items = {}
  for key, item in next, keyed do
    items[#items + 1] = key
    if map then
      items[#items + 1] = item
    end
  end
  return items
end

-- `absent_key` shows whether the script has chosen RESP3, in which a missing value is nil, and false is no longer one.
local function flatten(reply, value, absent_key, depth)
  local kind, size = type(value), #reply
  local text = kind == 'string' and value or kind == 'table' and text_of_table(value)
  if depth > DEEPEST then
    error('its reply is nested more than ' .. DEEPEST .. ' deep', 0)
  elseif kind == 'table' and field_of_type(value, 'err', 'string') then
    error(value.err, 0)
  elseif kind == 'number' or value == true then
    reply[size + 1], reply[size + 2] = INTEGER, tonumber(value) or 1
  elseif value == false and redis.pcall('GET', absent_key) == nil then
    reply[size + 1], reply[size + 2] = INTEGER, 0
  elseif text then
    reply[size + 1], reply[size + 2] = STRING, text
  elseif kind == 'table' then
    reply[size + 1], reply[size + 2] = ARRAY, 0
    for length, item in ipairs(items_of_table(value)) do
      reply[size + 2] = length
      flatten(reply, item, absent_key, depth + 1)
    end
  else
    reply[size + 1] = NIL
  end
end
