-- Reads a computed value.
--
-- KEYS   the value
-- Reply  1 and the value, or 0
-- @runs-while-migrating
-- @include include/envelope
-- @include include/replica
-- @include dedup/include/record
if is_replica() then
  return redis.error_reply(ON_A_REPLICA)
end

local now = server_time()
local stored = redis.call('GET', KEYS[1])
local found = stored and parse_record(stored)
if found and found.state == COMPLETED then
  return {OK, now, 1, string.sub(stored, found.result_at)}
end
return {OK, now, 0}
