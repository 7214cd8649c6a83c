-- Reads a counter.
--
-- KEYS   the counter
-- Reply  high, low
-- @include include/envelope
-- @include counter/include/long

reply[3], reply[4] = long_parse(redis.call('GET', KEYS[1]) or '0')
return reply
