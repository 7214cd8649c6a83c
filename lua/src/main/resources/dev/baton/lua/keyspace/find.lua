-- Looks for one of the samples that `keyspace/prove` has written, on the server that its own key leads to.
--
-- KEYS   the sample
-- Reply  1 if it is there, or 0
-- @runs-while-migrating
-- @include include/envelope
local now = server_time()
return {OK, now, redis.call('EXISTS', KEYS[1])}
