-- The library `cmsgpack`: `pack` and `unpack`, which give and take the same bytes as Redis's.
-- luacheck: globals cmsgpack

-- A table below this depth is packed as nil.
local DEEPEST = 16

-- MessagePack's type bytes. Where a type comes in several widths, this is the narrowest.
local NIL, FALSE, TRUE, UNSIGNED, SIGNED = 0xc0, 0xc2, 0xc3, 0xcc, 0xd0
local SMALLEST_IN_ONE_BYTE = -32
local SINGLE = {code = 0xca, bytes = 4, fraction_bits = 23, bias = 127}
local DOUBLE = {code = 0xcb, bytes = 8, fraction_bits = 52, bias = 1023}

-- The types that have a length. A short one is added to `short`, and a longer one follows one of the `widths`.
local STRING = {short = 0xa0, short_below = 32, widths = {[0xd9] = 1, [0xda] = 2, [0xdb] = 4}, first = 0xd9}
local ARRAY = {short = 0x90, short_below = 16, widths = {[0xdc] = 2, [0xdd] = 4}, first = 0xdc}
local MAP = {short = 0x80, short_below = 16, widths = {[0xde] = 2, [0xdf] = 4}, first = 0xde}

-- Highest byte first, and in two's complement.
local function bytes_of(integer, width)
  local bytes = {}
  for i = width, 1, -1 do
    bytes[i] = integer % 256
    integer = math.floor(integer / 256)
  end
  return string.char(unpack(bytes))
end

local function pack_integer(number)
  if number >= SMALLEST_IN_ONE_BYTE and number < 0x80 then
    return string.char(number % 256)
  end
  local step = 0
  while number >= 256 ^ 2 ^ step or number < -(256 ^ 2 ^ step) / 2 do
    step = step + 1
  end
  return string.char((number < 0 and SIGNED or UNSIGNED) + step) .. bytes_of(number, 2 ^ step)
end

-- Returns the exponent and the fraction of IEEE 754. The fraction is whole only if the format holds the number exactly.
local function float_fields(magnitude, format)
  local all_ones = 2 * format.bias + 1
  if magnitude ~= magnitude or magnitude == math.huge then
    return all_ones, magnitude == math.huge and 0 or 2 ^ (format.fraction_bits - 1)
  end
  local exponent = math.max(select(2, math.frexp(magnitude)) - 1 + format.bias, 0)
  local scaled = math.ldexp(magnitude, format.fraction_bits + format.bias - math.max(exponent, 1))
  return exponent, exponent >= all_ones and 0.5 or scaled % 2 ^ format.fraction_bits
end

local function pack_float(number)
  local fits_single = number == number and select(2, float_fields(math.abs(number), SINGLE)) % 1 == 0
  local format = fits_single and SINGLE or DOUBLE
  local exponent, fraction = float_fields(math.abs(number), format)
  -- The first two bytes have the sign, the exponent and the start of the fraction.
  local tail_size = 256 ^ (format.bytes - 2)
  local head = (number < 0 and 0x8000 or 0) + exponent * 2 ^ format.fraction_bits / tail_size
  return string.char(format.code) .. bytes_of(head + math.floor(fraction / tail_size), 2)
    .. bytes_of(fraction % tail_size, format.bytes - 2)
end

local function pack_length(kind, length)
  if length < kind.short_below then
    return string.char(kind.short + length)
  end
  local code = kind.first
  while length >= 256 ^ kind.widths[code] do
    code = code + 1
  end
  return string.char(code) .. bytes_of(length, kind.widths[code])
end

local pack

local function pack_table(value, depth)
  local count, is_array = 0, true
  for _ in next, value do
    count = count + 1
    is_array = is_array and rawget(value, count) ~= nil
  end
  local parts = {pack_length(is_array and ARRAY or MAP, count)}
  for key, item in (is_array and ipairs or pairs)(value) do
    parts[#parts + 1] = (is_array and '' or pack(key, depth + 1)) .. pack(item, depth + 1)
  end
  return table.concat(parts)
end

function pack(value, depth)
  local kind = type(value)
  if kind == 'string' then
    return pack_length(STRING, #value) .. value
  elseif kind == 'number' then
    return (value % 1 == 0 and value >= -2 ^ 63 and value < 2 ^ 63 and pack_integer or pack_float)(value)
  elseif kind == 'boolean' then
    return string.char(value and TRUE or FALSE)
  elseif kind == 'table' and depth < DEEPEST then
    return pack_table(value, depth)
  end
  return string.char(NIL)
end

-- Each function below takes the input and a position in it, and returns what it has read and the next position.

local function read_bytes(input, at, count)
  if at + count > #input + 1 then
    error('Missing bytes in input.', 0)
  end
  return string.sub(input, at, at + count - 1), at + count
end

local function read_integer(input, at, width, signed)
  local bytes, after = read_bytes(input, at, width)
  local number = string.byte(bytes) - (signed and string.byte(bytes) >= 0x80 and 256 or 0)
  for i = 2, width do
    number = number * 256 + string.byte(bytes, i)
  end
  return number, after
end

local function read_float(input, at, format)
  local head = read_integer(input, at, 2)
  local tail, after = read_integer(input, at + 2, format.bytes - 2)
  local tail_size = 256 ^ (format.bytes - 2)
  local head_fraction_size = 2 ^ format.fraction_bits / tail_size
  local exponent = math.floor(head % 0x8000 / head_fraction_size)
  local fraction = head % head_fraction_size * tail_size + tail
  local magnitude
  if exponent == 2 * format.bias + 1 then
    magnitude = fraction == 0 and math.huge or 0 / 0
  else
    local whole = exponent > 0 and 2 ^ format.fraction_bits + fraction or fraction
    magnitude = math.ldexp(whole, math.max(exponent, 1) - format.bias - format.fraction_bits)
  end
  return head >= 0x8000 and -magnitude or magnitude, after
end

local read

local function read_items(input, at, kind, length)
  if kind == STRING then
    return read_bytes(input, at, length)
  end
  local items = {}
  for i = 1, length do
    local key = i
    if kind == MAP then
      key, at = read(input, at)
    end
    items[key], at = read(input, at)
  end
  return items, at
end

local KINDS = {STRING, ARRAY, MAP}

function read(input, from)
  local code, at = read_integer(input, from, 1)
  if code < 0x80 or code >= 256 + SMALLEST_IN_ONE_BYTE then
    return read_integer(input, from, 1, true)
  elseif code >= UNSIGNED and code < SIGNED + 4 then
    return read_integer(input, at, 2 ^ (code % 4), code >= SIGNED)
  elseif code == SINGLE.code or code == DOUBLE.code then
    return read_float(input, at, code == SINGLE.code and SINGLE or DOUBLE)
  elseif code == NIL then
    return nil, at
  elseif code == FALSE or code == TRUE then
    return code == TRUE, at
  end
  for _, kind in ipairs(KINDS) do
    if code >= kind.short and code < kind.short + kind.short_below then
      return read_items(input, at, kind, code - kind.short)
    elseif kind.widths[code] then
      local length, after = read_integer(input, at, kind.widths[code])
      return read_items(input, after, kind, length)
    end
  end
  error('Bad data format in input.', 0)
end

cmsgpack = {}

function cmsgpack.pack(...)
  local values, parts = {...}, {}
  for i = 1, select('#', ...) do
    parts[i] = pack(values[i], 0)
  end
  return #parts > 0 and table.concat(parts) or error('MessagePack pack needs input.', 0)
end

function cmsgpack.unpack(input)
  local values, count, at = {}, 0, 1
  while at <= #input do
    count = count + 1
    values[count], at = read(input, at)
  end
  return unpack(values, 1, count)
end
