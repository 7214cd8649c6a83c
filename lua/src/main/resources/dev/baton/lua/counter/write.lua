-- Sets a counter or adds to it, once for each entry.
--
-- KEYS   the counter, the receipt
-- ARGV   for each entry: 'set' or 'add', high, low
-- Reply  for each entry: 1 if it was applied or 0 if it would overflow, then the value's high and low
-- @include include/once
-- @include counter/include/long

local function long_format(high, low)
  local sign = ''
  if high < 0 then
    sign, high, low = '-', long_negate(high, low)
  end
  return high == 0 and string.format('%s%d', sign, low) or string.format('%s%d%09d', sign, high, low)
end

local high, low = long_parse(redis.call('GET', KEYS[1]) or '0')
for i = 4, #ARGV, 3 do
  local new_high, new_low = tonumber(ARGV[i + 1]), tonumber(ARGV[i + 2])
  if ARGV[i] == 'add' then
    new_high, new_low = long_add(high, low, new_high, new_low)
  end
  local fits = long_fits(new_high, new_low)
  if fits then
    high, low = new_high, new_low
  end
  reply[i - 1], reply[i], reply[i + 1] = fits and 1 or 0, high, low
end

redis.call('SET', KEYS[1], long_format(high, low))
record(reply)
return reply
