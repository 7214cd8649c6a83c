-- Adds messages.
--
-- KEYS   the queue's keys, the receipt
-- ARGV   for each message: its delay, its payload
-- Reply  each message's id. Ids rise and have the same number of digits, so they order messages that are due together
-- @include include/once
-- @include queue/include/wake

local id = math.max(tonumber(redis.call('HGET', payloads, '#')) or 0, now - 1)
local stored, scheduled = {}, {}
for i = 4, #ARGV, 2 do
  id = id + 1
  local name = int(id)
  stored[i - 3], stored[i - 2] = name, ARGV[i + 1]
  scheduled[i - 3], scheduled[i - 2] = int(now + tonumber(ARGV[i])), name
  reply[i / 2 + 1] = id
end

redis.call('HSET', payloads, '#', int(id), unpack(stored))
redis.call('PERSIST', payloads)
redis.call('ZADD', due, unpack(scheduled))
record(reply)
wake(#stored / 2)
return reply
