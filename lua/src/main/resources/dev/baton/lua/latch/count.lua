-- Counts a participant, unless it was counted or the latch is open.
--
-- KEYS   a hash of the participants, the waiting clients
-- ARGV   the count that opens the latch, its expiry, the participant
-- Reply  how many are counted
-- @include include/deadline
-- @include include/wake
local count, counted = tonumber(ARGV[4]), redis.call('HLEN', KEYS[1])
redis.call('ZCARD', KEYS[2])
if counted < count and redis.call('HSET', KEYS[1], ARGV[6], '') == 1 then
  counted = counted + 1
  if counted == 1 then
    expire_at(KEYS[1], now + ARGV[5])
  end
  if counted == count then
    wake(KEYS[2], 250, 'latch')
  end
end
reply[3] = counted
return reply
