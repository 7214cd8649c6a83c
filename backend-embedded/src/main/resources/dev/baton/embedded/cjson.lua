-- The library `cjson`, with the settings that Redis gives it.
-- luacheck: globals cjson

local NULL = newproxy()
local DEEPEST = 1000

-- An array with holes is filled with nulls if it is this short, or at least half full.
local SHORT_ARRAY = 10

local UNESCAPED = {['"'] = '"', ['\\'] = '\\', ['/'] = '/', b = '\b', f = '\f', n = '\n', r = '\r', t = '\t'}
local ESCAPED = {}
for letter, character in pairs(UNESCAPED) do
  ESCAPED[character] = '\\' .. letter
end

local function encode_string(text)
  return '"' .. string.gsub(text, '[%z\1-\31\127"\\/]', function(character)
    return ESCAPED[character] or string.format('\\u%04x', string.byte(character))
  end) .. '"'
end

local function encode_number(number)
  if number ~= number or math.abs(number) == math.huge then
    error('Cannot serialise number: must not be NaN or Inf', 0)
  end
  return string.format('%.14g', number)
end

-- Returns 0 for a table that is written as an object, which an empty one is.
local function array_length(value)
  local length, count = 0, 0
  for key in next, value do
    if type(key) ~= 'number' or key < 1 or key % 1 ~= 0 then
      return 0
    end
    length, count = math.max(length, key), count + 1
  end
  if length > SHORT_ARRAY and length > 2 * count then
    error('Cannot serialise table: excessively sparse array', 0)
  end
  return length
end

local function encode_key(key)
  if type(key) ~= 'string' and type(key) ~= 'number' then
    error('Cannot serialise ' .. type(key) .. ': table key must be a number or string', 0)
  end
  return encode_string(type(key) == 'number' and encode_number(key) or key)
end

local function encode(value, depth)
  local kind = type(value)
  if value == nil or value == NULL then
    return 'null'
  elseif kind == 'string' then
    return encode_string(value)
  elseif kind == 'number' then
    return encode_number(value)
  elseif kind == 'boolean' then
    return tostring(value)
  elseif kind ~= 'table' then
    error('Cannot serialise ' .. kind .. ': type not supported', 0)
  elseif depth > DEEPEST then
    error('Cannot serialise, excessive nesting (' .. depth .. ')', 0)
  end
  local parts, length = {}, array_length(value)
  if length > 0 then
    for i = 1, length do
      parts[i] = encode(rawget(value, i), depth + 1)
    end
    return '[' .. table.concat(parts, ',') .. ']'
  end
  for key, item in next, value do
    parts[#parts + 1] = encode_key(key) .. ':' .. encode(item, depth + 1)
  end
  return '{' .. table.concat(parts, ',') .. '}'
end

-- Each function below takes the text and a position in it. One that reads a value returns it with the next position.

local function fail(expected, text, at)
  local found = at > #text and 'the end' or 'invalid token'
  error('Expected ' .. expected .. ' but found ' .. found .. ' at character ' .. at, 0)
end

-- Returns the next character that is not white space, and its position.
local function peek(text, at)
  local position = string.find(text, '[^ \t\r\n]', at) or #text + 1
  return string.sub(text, position, position), position
end

local function utf8(code)
  if code < 0x80 then
    return string.char(code)
  end
  local tail, room_in_head = '', 0x40
  while code >= room_in_head do
    tail, code, room_in_head = string.char(0x80 + code % 0x40) .. tail, math.floor(code / 0x40), room_in_head / 2
  end
  return string.char(0x100 - 2 * room_in_head + code) .. tail
end

local function decode_escape(text, at)
  local simple = UNESCAPED[string.sub(text, at + 1, at + 1)]
  if simple then
    return simple, at + 2
  end
  local high, low = string.match(text, '^\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)', at)
  if high then
    return utf8(0x10000 + (tonumber(high, 16) - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00), at + 12
  end
  local digits = string.match(text, '^\\u(%x%x%x%x)', at)
  if not digits or string.find(digits, '^[dD][89a-fA-F]') then
    fail('an escape code', text, at)
  end
  return utf8(tonumber(digits, 16)), at + 6
end

local function decode_string(text, at)
  local parts, from = {}, at + 1
  while true do
    local stop = string.find(text, '["\\%z]', from) or fail('the end of a string', text, #text + 1)
    parts[#parts + 1] = string.sub(text, from, stop - 1)
    if string.sub(text, stop, stop) == '"' then
      return table.concat(parts), stop + 1
    elseif string.byte(text, stop) == 0 then
      fail('the end of a string', text, stop)
    end
    parts[#parts + 1], from = decode_escape(text, stop)
  end
end

local decode

-- Calls `read_item` for each item of an array or object, and returns the position behind its `closing` character.
local function decode_items(text, at, closing, read_item)
  local character, position = peek(text, at + 1)
  if character == closing then
    return position + 1
  end
  while true do
    character, position = peek(text, read_item(position))
    if character == closing then
      return position + 1
    elseif character ~= ',' then
      fail(closing == ']' and 'comma or array end' or 'comma or object end', text, position)
    end
    position = position + 1
  end
end

local function decode_array(text, at, depth)
  local array = {}
  return array, decode_items(text, at, ']', function(position)
    array[#array + 1], position = decode(text, position, depth + 1)
    return position
  end)
end

local function decode_object(text, at, depth)
  local object = {}
  return object, decode_items(text, at, '}', function(from)
    local character, position = peek(text, from)
    if character ~= '"' then
      fail('object key string', text, position)
    end
    local key, after_key = decode_string(text, position)
    character, position = peek(text, after_key)
    if character ~= ':' then
      fail('colon', text, position)
    end
    object[key], position = decode(text, position + 1, depth + 1)
    return position
  end)
end

local WORDS = {['true'] = true, ['false'] = false, null = NULL}

function decode(text, from, depth)
  local character, at = peek(text, from)
  if character == '"' then
    return decode_string(text, at)
  elseif character == '[' or character == '{' then
    if depth > DEEPEST then
      error('Found too many nested data structures (' .. depth .. ') at character ' .. at, 0)
    end
    return (character == '[' and decode_array or decode_object)(text, at, depth)
  end
  local word = string.match(text, '^[%w+%-][%w+%-.]*', at) or fail('value', text, at)
  if WORDS[word] ~= nil then
    return WORDS[word], at + #word
  end
  return tonumber(word) or fail('value', text, at), at + #word
end

cjson = {null = NULL}

function cjson.encode(...)
  if select('#', ...) ~= 1 then
    error("bad argument #1 to 'encode' (expected 1 argument)", 0)
  end
  return encode(..., 1)
end

function cjson.decode(input)
  if type(input) ~= 'string' and type(input) ~= 'number' then
    error("bad argument #1 to 'decode' (string expected, got " .. type(input) .. ')', 0)
  end
  local text = tostring(input)
  local value, after = decode(text, 1, 1)
  local character, position = peek(text, after)
  if character ~= '' then
    fail('the end', text, position)
  end
  return value
end
