-- Reads a counter.
--
-- KEYS   the counter
-- ARGV   for each entry: 'get'
-- Reply  for each entry: high, low
-- @include include/envelope
-- @include counter/include/long

local high, low = long_parse(redis.call('GET', KEYS[1]) or '0')
for entry = 1, #ARGV - 3 do
  reply[2 * entry + 1], reply[2 * entry + 2] = high, low
end
return reply
